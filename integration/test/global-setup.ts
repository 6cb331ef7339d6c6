import { readFile } from 'node:fs/promises';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    brokers: Record<'sqs' | 'rabbitmq' | 'kafka' | 'rocketmq' | 'pulsar', string>;
  }
}

export default async function setup(project: TestProject) {
  project.provide('brokers', JSON.parse(await readFile(process.env.REDELIVER_URLS ?? '.brokers/urls.json', 'utf8')));
}
