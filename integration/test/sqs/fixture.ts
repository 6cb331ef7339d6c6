import { randomUUID } from 'node:crypto';
import { fixed } from '@redeliver/core';
import { type SqsOptions, sqs } from '@redeliver/sqs';
import { inject, test } from 'vitest';
import { bareSqs } from './bare.ts';
import { type Rule, startFront } from './front.ts';

export const url = inject('brokers').sqs;
export const bare = bareSqs(url);

export const policy = { attempts: 3, backoff: fixed(0), jitter: 0, otherwise: 'retry' } as const;

/** A unique queue name, and brokers that are closed after the test. */
export const it = test.extend<{ base: string; connect: Connect }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  base: ({}, use) => use(`q${randomUUID().slice(0, 13)}`),
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async connect({}, use) {
    const closing: (() => unknown)[] = [];
    await use(async ({ rule, clockOffsetMs, ...options } = {}) => {
      const front = await startFront(url, rule, { clockOffsetMs });
      const broker = sqs({ url: front.url, ...options });
      closing.push(() => broker.close().then(front.close));
      return { broker, calls: front.calls, url: front.url };
    });
    await Promise.all(closing.map((close) => close()));
  },
});

type Connect = (
  options?: SqsOptions & { rule?: Rule; clockOffsetMs?: number },
) => Promise<{ broker: ReturnType<typeof sqs>; calls: Awaited<ReturnType<typeof startFront>>['calls']; url: string }>;
