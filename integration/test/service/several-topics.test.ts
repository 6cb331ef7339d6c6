import { consume, fixed, provision, publish, RetryableError } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { expect, inject, it, vi } from 'vitest';
import { uniqueName } from '../harnesses.ts';

it('reads two Kafka topics under one group id, as the guide for kafkajs shows', async () => {
  await using broker = kafka(inject('brokers').kafka);
  const group = uniqueName('billing');
  const sources = [`${group}-orders`, `${group}-refunds`];
  const handled = new Set();
  for (const source of sources) {
    const subscription = { source, group, policy: { backoff: fixed(50), maxDelay: '1s' } };
    await provision(broker, subscription);
    await consume(broker, {
      ...subscription,
      handle(message) {
        if (message.attempt === 1) throw new RetryableError();
        handled.add(`${source}: ${message.text()}`);
      },
    });
  }
  for (const source of sources) await publish(broker, source, { body: source });
  await vi.waitUntil(() => handled.size >= 2, { timeout: 150_000 });
  expect(handled).toEqual(new Set(sources.map((source) => `${source}: ${source}`)));
});
