import { startBroker } from '@redeliver/brokers';
import { consume, fixed, provision, publish } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { expect, it, onTestFinished } from 'vitest';
import { numbered, until } from '../fixture.ts';

it('goes on by itself when the broker is killed, with the retries that were waiting', async () => {
  const server = await startBroker('sqs');
  onTestFinished(() => server.stop());
  const broker = sqs(server.url);
  onTestFinished(() => broker.close());
  const policy = { attempts: 3, backoff: fixed('5s'), otherwise: 'retry' } as const;
  const subscription = { source: 'orders', group: 'billing', policy };
  await provision(broker, subscription);

  const handled = new Set<string>();
  const events: string[] = [];
  const consumer = await consume(broker, {
    ...subscription,
    lease: '5s',
    handle(message, { attempt }) {
      if (attempt === 1) throw new Error('once');
      handled.add(message.text());
    },
  });
  for (const name of ['retry', 'error', 'disconnected', 'reconnected'] as const)
    consumer.on(name, () => events.push(name));
  const messages = numbered(40).map((body) => ({ body }));
  await publish(broker, 'orders', messages.slice(0, 20));
  await until(() => events.filter((name) => name === 'retry').length === 20);

  await server.kill();
  await until(() => events.includes('disconnected'));
  await server.start();
  await publish(broker, 'orders', messages.slice(20));
  await until(() => handled.size === 40);
  expect(events).toContain('reconnected');
});
