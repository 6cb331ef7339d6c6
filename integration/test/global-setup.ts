import { type BrokerName, brokerNames } from '@redeliver/brokers';
import type {} from '@redeliver/brokers/vitest';
import type { TestProject } from 'vitest/node';
import { obtainBrokers } from '../src/brokers/obtain.ts';

/** Gives every test all five brokers: `inject('brokers').kafka` is a URL. */
export default async function setup(project: TestProject) {
  const brokers = await obtainBrokers(brokerNames);
  const urls = Object.fromEntries(brokers.map(({ name, url }) => [name, url]));
  project.provide('brokers', urls as Record<BrokerName, string>);
  return async () => {
    await Promise.all(brokers.map((broker) => broker.stop()));
  };
}
