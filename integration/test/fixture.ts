// What the tests of every driver use. Each driver's own fixture has the rest.
import {
  type Broker,
  type ConsumeOptions,
  consume,
  type DeadLetter,
  deadLetters,
  type RedeliverError,
  type Subscription,
} from '@redeliver/core';
import { vi } from 'vitest';

export const numbered = (length: number) => Array.from({ length }, (_, index) => String(index));
export const textOf = ({ body }: DeadLetter) => Buffer.from(body).toString();
export const until = (holds: () => unknown) => vi.waitUntil(holds, { timeout: 150_000, interval: 100 });

/** A consumer that fails the messages whose text starts with "bad", and records every run. */
export async function record(broker: Broker, subscription: Subscription, options: Partial<ConsumeOptions> = {}) {
  const runs: { text: string; id: string; subject?: string; attempt: number; headers: object; at: number }[] = [];
  const errors: RedeliverError[] = [];
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 10,
    handle(message, { attempt }) {
      const { id, subject, headers } = message;
      const text = message.text();
      runs.push({ text, id, subject, attempt, headers, at: Date.now() });
      if (text.startsWith('bad')) throw new Error('no good');
    },
    ...options,
  } as ConsumeOptions);
  consumer.on('error', (error) => errors.push(error));
  const attemptsOf = (text: string) => runs.filter((run) => run.text === text).map(({ attempt }) => attempt);
  return { consumer, runs, errors, attemptsOf };
}

export async function listed(broker: Broker, subscription: Subscription, options = {}): Promise<DeadLetter[]> {
  const letters = [];
  for await (const letter of deadLetters(broker, subscription).list(options)) letters.push(letter);
  return letters;
}
