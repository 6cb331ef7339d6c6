import { hasCode } from '@redeliver/core/internal';
import { ASK_EARLY_MS } from '../consume/timing.ts';
import type { Admin } from './admin.ts';

export interface DelayPolicy {
  /** The furthest ahead that `deliverAt` may be. 0 if the broker ignores it. */
  readonly longestMs: number;
  /** How often the broker looks for messages that are due. */
  readonly tickMs: number;
}

export async function readDelayPolicy(admin: Admin, topic: string, signal: AbortSignal): Promise<DelayPolicy> {
  type Policy = { active: boolean; tickTime: number; maxDeliveryDelayInMillis?: number };
  const { active, tickTime, maxDeliveryDelayInMillis } = (await admin.policy<Policy>(
    topic,
    'delayedDelivery',
    signal,
  )) as Policy;
  return { longestMs: active ? maxDeliveryDelayInMillis || Number.POSITIVE_INFINITY : 0, tickMs: tickTime };
}

/** The longest wait that one copy can cover. If we may not read the policy, we assume Pulsar's default: no limit. */
export async function longestParkMs(admin: Admin, topic: string, signal: AbortSignal): Promise<number> {
  try {
    return admin.configured ? (await readDelayPolicy(admin, topic, signal)).longestMs : Number.POSITIVE_INFINITY;
  } catch (error) {
    if (hasCode(error, 'ACCESS_DENIED', 'UNSUPPORTED')) return Number.POSITIVE_INFINITY;
    throw error;
  }
}

const OUT_OF_ORDER_SHARE = 1 / 500;
/** Well over the broker's tick, and over the gap between two of 50,000 retries that wait together. */
const outOfOrderByMs = (waitMs: number): number => 3000 + waitMs / 1000;

/**
 * How long to leave a message with the broker. Once 50,000 delayed messages are due in the order that they were stored,
 * the broker takes the delay to be fixed and reads no further until the first is due, which would hold up every shorter
 * wait. One message that is due out of order prevents that, so a few are parked for less, and core parks them again.
 * They are chosen at random, since the 50,000 may come from any number of processes.
 */
export function parkMs(waitMs: number, longestMs: number): number {
  const wholeMs = Math.min(waitMs, longestMs);
  if (wholeMs <= ASK_EARLY_MS || Math.random() >= OUT_OF_ORDER_SHARE) return wholeMs;
  return Math.max(wholeMs - outOfOrderByMs(wholeMs), 1);
}
