import { adminCall, type CallOptions, signalOf } from '../admin-call.ts';
import type { Broker } from '../broker.ts';
import type { Counts } from '../contract/topology.ts';
import { DeadLetterQueue } from '../dead-letters/queue.ts';
import { summarise } from '../dead-letters/summary.ts';
import { countsOf } from '../topology/counts.ts';
import { type Binding, bind } from '../topology/plan.ts';
import type { Subscription } from '../topology/subscription.ts';
import { listing, MOST_LETTERS_READ } from './listing.ts';

export interface Status extends Omit<Counts, 'partial'> {
  /** The age of the oldest dead letter. `undefined` if there is none, or none with a time was read. */
  readonly oldestAgeMs: number | undefined;
  /** The group's connected consumers. `undefined` where the broker does not tell. */
  readonly consumers: number | undefined;
  /** The broker's counts are estimates that lag. */
  readonly approximate: boolean;
  /** Why a figure may be too low, under its name. */
  readonly partial: NonNullable<Counts['partial']> & { readonly oldestAgeMs?: string | undefined };
}

/** `undefined` also where these credentials may not ask. */
export function consumersOf({ runtime, route }: Binding, signal?: AbortSignal): Promise<number | undefined> {
  return adminCall(runtime, signal, async (limited) => runtime.driver.consumers?.(route, limited)).catch(() => {
    signal?.throwIfAborted();
    return undefined;
  });
}

/** How a subscription is doing. It reads dead letters for their age, and changes nothing. */
export async function status(broker: Broker, subscription: Subscription, options: CallOptions = {}): Promise<Status> {
  const binding = bind(broker, subscription);
  const signal = signalOf(options);
  const [counts, consumers] = await Promise.all([countsOf(binding, signal), consumersOf(binding, signal)]);
  const approximate = binding.plan.approximateCounts ?? false;
  const figures = { ...counts, oldestAgeMs: undefined, consumers, approximate, partial: { ...counts.partial } };
  if (counts.deadLetters === 0 && !approximate && !counts.partial?.deadLetters) return figures;

  const letters = listing(new DeadLetterQueue(binding), '', { limit: MOST_LETTERS_READ, signal });
  const read = await summarise(letters, binding.runtime.clock.now()).catch((error: Error) => {
    signal?.throwIfAborted();
    return { total: 0, oldestAgeMs: undefined, undated: 0, partial: error.message };
  });
  const unread =
    read.total === MOST_LETTERS_READ ? `Only the first ${MOST_LETTERS_READ} letters were read.` : read.partial;
  const { deadLetters: uncounted, ...others } = figures.partial;
  return {
    ...figures,
    // A complete scan is exact, and leaves out other subscriptions' letters.
    deadLetters: unread ? Math.max(counts.deadLetters, read.total) : read.total,
    oldestAgeMs: read.oldestAgeMs,
    partial: {
      ...others,
      ...(unread && uncounted && { deadLetters: uncounted }),
      ...((unread || read.undated) && { oldestAgeMs: unread ?? 'Some letters have no time.' }),
    },
  };
}
