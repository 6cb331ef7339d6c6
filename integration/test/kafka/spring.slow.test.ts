import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { download } from '@redeliver/brokers/internal';
import { deadLetters, provision } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { expect, inject, it, onTestFinished } from 'vitest';
import { listed } from '../fixture.ts';
import { Bare } from './bare.ts';
import { unique, watch } from './fixture.ts';

it('adopts the group and the dead letters of Spring Kafka', { timeout: 600_000 }, async () => {
  const url = inject('brokers').kafka;
  const [broker, bare] = [kafka(url), await Bare.connect(url)];
  onTestFinished(async () => void (await Promise.all([broker.close(), bare.close()])));
  const { source, group, policy } = unique();
  await Promise.all([bare.create(source), bare.create(`${source}-dlt`)]);
  await bare.send(source, [{ key: 'k', value: 'from Spring', headers: { tenant: 'acme' } }]);

  const jars = join(
    await download('spring-kafka', { jars: ['org.springframework.kafka:spring-kafka:4.2.0'] }),
    'lib',
    '*',
  );
  const program = fileURLToPath(new URL('SpringConsumer.java', import.meta.url));
  await promisify(execFile)('java', ['-cp', jars, program, new URL(url).host, source, group], { timeout: 150_000 });

  const subscription = { source, group, policy, names: { deadLetters: `${source}-dlt` } };
  const error = { name: 'java.lang.IllegalStateException', stack: expect.stringContaining('card declined') };
  expect(await listed(broker, subscription)).toMatchObject([
    { key: 'k', headers: { tenant: 'acme' }, failure: { error } },
  ]);

  await provision(broker, subscription);
  expect(await deadLetters(broker, subscription).redrive()).toMatchObject({ moved: 1, complete: true });
  expect(await (await watch(broker, subscription)).stopAfter(1)).toEqual(['from Spring']);
});
