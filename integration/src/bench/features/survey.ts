import { type Broker, provision, type Subscription } from '@redeliver/core';
import { uniqueName } from '../race.ts';

/** What each part of the table is given. */
export interface Survey {
  readonly broker: Broker;
  readonly url: string;
  /** How many messages this part of the run uses. */
  readonly count: number;
  /** Adds the task's duration to the row with this label. */
  time<T>(label: string, task: () => Promise<T>): Promise<T>;
}

/** With few wait queues, since making them would take most of the time. */
export async function subscribe({ broker }: Survey, maxDelay = '1s'): Promise<Subscription> {
  const subscription = { source: uniqueName(), group: uniqueName(), policy: { maxDelay } };
  await provision(broker, subscription);
  return subscription;
}

/** A figure counts only if the work was done. */
export function expectCount(what: string, found: number, expected: number): void {
  if (found !== expected) throw new Error(`${what}: ${found} messages, but ${expected} were expected.`);
}
