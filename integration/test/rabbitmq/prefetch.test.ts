import { consume } from '@redeliver/core';
import { describe, expect, it } from 'vitest';
import { numbered, until } from '../fixture.ts';
import { queueOf } from './harness.ts';
import { bare, broker, consumersOf, fill, holds, provisioned } from './shared-broker.ts';

/** A consumer whose handler waits at a gate for the messages that `waits` picks. */
async function gated(subscription, waits: (text: string) => boolean) {
  const gate = {};
  const opened = new Promise((resolve) => {
    gate.open = resolve;
  });
  const started = [];
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 4,
    async handle(message) {
      started.push(message.text());
      if (waits(message.text())) await opened;
    },
  });
  return { consumer, started, open: gate.open };
}

const readyIn = async (queue: string) => (await bare.ready(queue)) + (await bare.ready(`${queue}:retry`));

describe.concurrent('the prefetch', () => {
  it('grows for fast handlers, and leaves one consumer and no redelivery behind', async () => {
    const subscription = await provisioned();
    const queue = queueOf(subscription);
    await fill(queue, numbered(3000));
    const { consumer, started } = await gated(subscription, () => false);
    await until(async () => started.length >= 3000 && (await consumersOf(queue)) === 1);
    await consumer.stop();
    expect(started.toSorted((a, b) => a - b)).toEqual(numbered(3000));
    expect(await readyIn(queue)).toBe(0);
  });

  it('is given back when fast handlers stall', async () => {
    const subscription = await provisioned();
    const queue = queueOf(subscription);
    await fill(queue, numbered(4000));
    // By count, since two consumers overlap while the prefetch grows, and their messages may interleave.
    let runs = 0;
    const { consumer, started, open } = await gated(subscription, () => ++runs > 2000);
    await until(async () => started.length >= 2004 && (await readyIn(queue)) >= 2000 - 20);
    open();
    await until(() => started.length >= 4000);
    await consumer.stop();
    expect(started.toSorted((a, b) => a - b)).toEqual(numbered(4000));
  });

  it('keeps a paused consumer until its running handler ends, and then returns all else as new', async () => {
    const subscription = await provisioned();
    const queue = queueOf(subscription);
    await fill(queue, ['slow']);
    const { consumer, started, open } = await gated(subscription, () => true);
    await until(() => started.length === 1);
    consumer.pause();
    await until(async () => (await consumersOf(`${queue}:retry`)) === 0);
    await fill(queue, numbered(10));
    await holds(queue, 7);
    expect(await consumersOf(queue)).toBe(1);

    open();
    await until(async () => (await consumersOf(queue)) === 0);
    await consumer.stop();
    const left = [...(await bare.peek(`${queue}:retry`)), ...(await bare.peek(queue))];
    expect(left.map(({ content, fields }) => [String(content), fields.redelivered])).toEqual(
      numbered(10).map((body) => [body, false]),
    );
    expect(started).toEqual(['slow']);
  });
});
