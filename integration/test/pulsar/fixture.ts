import { randomBytes } from 'node:crypto';
import {
  type Broker,
  type ConsumeOptions,
  consume,
  type DeadLetter,
  deadLetters,
  definePolicy,
  fixed,
  type PolicyOptions,
  type Subscription,
} from '@redeliver/core';
import { vi } from 'vitest';

export function unique(policy: PolicyOptions = {}, choices: Partial<Subscription> = {}): Subscription {
  return {
    source: `own-${randomBytes(5).toString('hex')}`,
    group: 'billing',
    policy: definePolicy({ attempts: 3, backoff: fixed(150), jitter: 0, otherwise: 'retry', ...policy }),
    ...choices,
  };
}

export const retryOf = ({ source, group }: Subscription) => `${source}-${group}-RETRY`;
export const dlqOf = ({ source, group }: Subscription) => `${source}-${group}-DLQ`;
export const bodies = (...names: string[]) => names.map((name) => ({ data: Buffer.from(name) }));
export const textOf = ({ body }: DeadLetter) => Buffer.from(body).toString();

export function until(holds: () => unknown): Promise<unknown> {
  return vi.waitUntil(holds, { timeout: 120_000, interval: 100 });
}

/** A consumer that fails the messages whose text starts with "bad", and records every run. */
export async function record(broker: Broker, subscription: Subscription, options: Partial<ConsumeOptions> = {}) {
  const runs: { text: string; id: string; attempt: number; headers: object; at: number }[] = [];
  const errors: string[] = [];
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 10,
    handle(message, { attempt }) {
      const text = message.text();
      runs.push({ text, id: message.id, attempt, headers: message.headers, at: Date.now() });
      if (text.startsWith('bad')) throw new Error('no good');
    },
    ...options,
  } as ConsumeOptions);
  consumer.on('error', ({ code }) => errors.push(code));
  const attemptsOf = (text: string) => runs.filter((run) => run.text === text).map(({ attempt }) => attempt);
  return { consumer, runs, errors, attemptsOf };
}

export async function listed(broker: Broker, subscription: Subscription): Promise<DeadLetter[]> {
  const letters = [];
  for await (const letter of deadLetters(broker, subscription).list()) letters.push(letter);
  return letters;
}
