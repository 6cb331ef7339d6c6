import { randomBytes } from 'node:crypto';
import {
  type Broker,
  consume,
  type DeadLetter,
  deadLetters,
  fixed,
  type PolicyOptions,
  type Subscription,
} from '@redeliver/core';
import { vi } from 'vitest';

export function unique(policy: PolicyOptions = {}, choices: Partial<Subscription> = {}): Subscription {
  return {
    source: `own-${randomBytes(5).toString('hex')}`,
    group: 'billing',
    policy: { attempts: 2, backoff: fixed(50), maxDelay: '1s', jitter: 0, otherwise: 'retry', ...policy },
    ...choices,
  };
}

export const textOf = ({ body }: DeadLetter) => Buffer.from(body).toString();
export const numbered = (length: number) => Array.from({ length }, (_, index) => String(index));
export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 120_000, interval: 50 });

/** A consumer that fails the messages whose text starts with "bad", and records every run. */
export async function record(broker: Broker, subscription: Subscription, options = {}) {
  const runs: { text: string; subject: string | undefined; attempt: number; headers: object; at: number }[] = [];
  const errors: { code: string; message: string }[] = [];
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 10,
    handle(message, { attempt }) {
      const text = message.text();
      runs.push({ text, subject: message.subject, attempt, headers: message.headers, at: Date.now() });
      if (text.startsWith('bad')) throw new Error('no good');
    },
    ...options,
  });
  consumer.on('error', (error) => errors.push(error));
  return { consumer, runs, errors };
}

export async function listed(broker: Broker, subscription: Subscription, options = {}): Promise<DeadLetter[]> {
  const letters = [];
  for await (const letter of deadLetters(broker, subscription).list(options)) letters.push(letter);
  return letters;
}
