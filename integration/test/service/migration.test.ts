import { brokerNames } from '@redeliver/brokers';
import { consume, migrate, provision, publish } from '@redeliver/core';
import { inject, it, vi } from 'vitest';
import { harnessFor, uniqueName } from '../harnesses.ts';

const ring = brokerNames.map((from, index) => [from, brokerNames[(index + 1) % brokerNames.length]]);
const properties = { contentType: 'text/plain', contentEncoding: 'identity', correlationId: '1', replyTo: 'receipts' };

it.concurrent.for(ring)('keeps the filter, delays and properties from %s to %s', async (names, context) => {
  const group = uniqueName('move');
  const subscription = { source: group, group, filter: 'order.*', policy: { maxDelay: '1s', attempts: 1 } };
  const [from, to] = await Promise.all(
    names.map(async (name) => {
      const harness = await harnessFor(name, inject('brokers')[name]);
      const placement = { broker: harness.connect(), source: harness.sourceName(group, 'none') };
      context.onTestFinished(() => placement.broker.close().then(() => harness.close()));
      await provision(placement.broker, { ...subscription, source: placement.source });
      return placement;
    }),
  );
  // RabbitMQ refuses a message that no group wants.
  const subjects = names[0] === 'rabbitmq' ? ['order.paid'] : ['refund.paid', 'order.paid'];
  const at = Date.now() + 5000;
  await publish(
    from.broker,
    from.source,
    subjects.map((subject) => ({ subject, body: subject, properties, at })),
  );

  const runs = [];
  const handle = (message) => runs.push([message.text(), message.properties, message.attempt, Date.now() >= at]);
  await consume(to, { ...subscription, handle });
  await migrate({ from, to, subscription });
  await vi.waitUntil(() => runs.length > 0, { timeout: 150_000 });
  context.expect(runs).toEqual([['order.paid', properties, 1, true]]);
});
