import {
  fixed,
  type Message,
  type NewMessage,
  NonRetryableError,
  type PolicyOptions,
  RetryableError,
} from '@redeliver/core';
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';

export type Kind = 'healthy' | 'once' | 'hopeless' | 'refused' | 'fatal';

export interface Order {
  /** Its place in the order of publishing. */
  readonly n: number;
  readonly kind: Kind;
  readonly key: string;
}

export const ATTEMPTS = 3;
export const DELAY_MS = 1000;
export const POLICY: PolicyOptions = { attempts: ATTEMPTS, backoff: fixed(DELAY_MS), maxDelay: DELAY_MS };

/** Numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds begin alike.
  generator.unsafeJump?.();
  return () => unsafeUniformIntDistribution(0, 2 ** 30 - 1, generator) / 2 ** 30;
}

/** 88% healthy, 8% failing once, 2% failing always and 2% non-retryable. Keys take turns. */
export function mixedLoad(count: number, keys: number, random: () => number): Order[] {
  return Array.from({ length: count }, (_, n) => {
    const roll = random();
    const kind = roll < 0.88 ? 'healthy' : roll < 0.96 ? 'once' : roll < 0.98 ? 'hopeless' : 'refused';
    return { n, kind, key: `key-${n % keys}` };
  });
}

export const toMessage = (order: Order): NewMessage => ({ body: JSON.stringify(order), key: order.key });

/** One run of the handler, as the handler itself saw it. */
export interface Run {
  readonly n: number;
  readonly attempt: number;
  readonly at: number;
  readonly failed: boolean;
}

/** Records the run, then fails if the order is to. */
export function work(message: Message, at: number, record: (run: Run) => void): void {
  const { n, kind } = message.json<Order>();
  const { attempt } = message;
  const failed = kind === 'once' ? attempt === 1 : kind !== 'healthy';
  record({ n, attempt, at, failed });
  if (failed) throw kind === 'refused' ? new NonRetryableError('refused') : new RetryableError(kind);
}
