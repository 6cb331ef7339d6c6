import type { Names, Route } from '../contract/topology.ts';
import { checkKeys, invalid, oneOf } from '../options.ts';
import { isKnown } from '../policy/backoff.ts';
import { type Policy, type PolicyOptions, schedulesOf } from '../policy/define.ts';
import { waitsOf } from '../policy/waits.ts';
import { SHORTEST_TIER_MS, tiersOf } from './tiers.ts';

export interface Subscription {
  /** The queue, topic or exchange that producers write to. */
  readonly source: string;
  /** Every group gets every message. The consumers of one group share them. */
  readonly group: string;
  /** Default `definePolicy()`. */
  readonly policy?: Policy | PolicyOptions;
  /** Adopts queues and topics that exist. */
  readonly names?: Names;
  /** Subjects to receive. In a pattern `*` stands for one dot-separated word, and `#` for any number of them. */
  readonly filter?: string | readonly string[];
  /** With `'key'`, a key's later messages wait until its failing one has succeeded or is a dead letter. */
  readonly ordering?: 'key' | 'none';
  /** Where a new group begins. Default `'earliest'`. */
  readonly startFrom?: 'earliest' | 'latest';
}

const SUBSCRIPTION_KEYS = ['source', 'group', 'policy', 'names', 'filter', 'ordering', 'startFrom'];
/** Allowed wherever a subscription is, so that one object can serve `provision`, `consume` and the command. */
const CONSUMER_KEYS = [
  ...['handle', 'handleBatch', 'batchSize', 'concurrency', 'timeout', 'lease', 'breaker', 'rateLimit'],
  ...['schema', 'decode', 'unwrap', 'redact', 'use', 'renewDeadLetters'],
];

/** After this many runs a retry is a copy even where it could be in place. That resets the delivery count, so a crash loop shows sooner. */
export const MAX_RUNS_IN_PLACE = 5;
/** Each crash also redelivers the healthy messages in flight. The broker's delivery limit leaves them room for this many poison messages. */
const POISON_MESSAGES = 20;

export function toName(name: string, value: unknown): string {
  if (typeof value === 'string' && /^[^\s\p{Cc}](?:\P{Cc}{0,510}[^\s\p{Cc}])?$/u.test(value)) return value;
  return invalid(
    name,
    'a name of 1 to 512 characters, with no control character or outer space',
    value,
    'INVALID_NAME',
  );
}

export function checkSubscription(subscription: Subscription): void {
  checkKeys('a subscription', subscription, [...SUBSCRIPTION_KEYS, ...CONSUMER_KEYS]);
}

export function toRoute(subscription: Subscription, policy: Policy): Route {
  const { names = {}, filter = [], ordering, startFrom = 'earliest' } = subscription;
  checkKeys('names', names, ['queue', 'retry', 'deadLetters']);
  for (const [role, name] of Object.entries(names)) if (name !== undefined) toName(`names.${role}`, name);

  const schedules = schedulesOf(policy);
  const attempts = Math.max(...schedules.map((schedule) => schedule.attempts));
  const delays = schedules.flatMap((schedule) => waitsOf(schedule, policy.plannedDelayMs));
  const waits = schedules.map((schedule) => {
    const own = isKnown(schedule.backoff) ? waitsOf(schedule, policy.plannedDelayMs) : [];
    return schedule.attempts > 1 ? Math.max(policy.plannedDelayMs, ...own) * (1 + schedule.jitter) : 0;
  });
  const delaysMs = [...new Set(delays)].sort((a, b) => a - b);
  const longestWaitMs = Math.ceil(Math.max(...waits));
  // A function may give other waits on each call, and consumers must agree with `provision` on the tiers.
  const steady = schedules.every((schedule) => isKnown(schedule.backoff));
  const beforeSuspicion = Math.max(Math.min(attempts, MAX_RUNS_IN_PLACE), 2);
  return {
    source: toName('source', subscription.source),
    group: toName('group', subscription.group),
    names,
    filter: [filter].flat().map((pattern) => toName('filter', pattern)),
    ordering: ordering === undefined ? undefined : oneOf('ordering', ordering, ['key', 'none']),
    startFrom: oneOf('startFrom', startFrom, ['earliest', 'latest']),
    attempts,
    deliveryLimit: Math.min(attempts, 1000) + POISON_MESSAGES * (beforeSuspicion + policy.maxCrashes),
    leastDeliveries: beforeSuspicion + policy.maxCrashes + 1,
    delaysMs,
    longestWaitMs,
    // A policy that never retries still gets tiers, for messages that are published with a delay or postponed.
    tiersMs: tiersOf(steady ? delaysMs : [], Math.max(longestWaitMs, policy.plannedDelayMs, SHORTEST_TIER_MS)),
  };
}
