import type { Delivery, Receiver } from '../contract/receiver.ts';
import type { Route } from '../contract/topology.ts';
import { type State, usableTime } from '../envelope/envelope.ts';
import { ownState } from '../envelope/unpack.ts';
import { MAX_RUNS_IN_PLACE } from '../topology/subscription.ts';

/** Where a message stands with one group, from its envelope and the broker's count. */
export interface Progress {
  /** Runs that have failed. */
  readonly attempts: number;
  readonly dueAt: number;
  readonly since: number;
  readonly redrives: number;
  /** It has come back twice with no failure to explain that, so it may be what kills the process. */
  readonly suspect: boolean;
}

/** How many deliveries of one stored message may be handler runs. It is 1 where every retry is a copy. */
export function runsInPlace(receiver: Receiver, route: Route): number {
  if (!receiver.defer || route.ordering === 'key') return 1;
  return receiver.limits.native ? route.attempts : Math.min(route.attempts, MAX_RUNS_IN_PLACE);
}

export function progressOf(
  delivery: Delivery,
  written: State | undefined,
  route: Route,
  inPlace: number,
  now: number,
): Progress {
  const own = ownState(written, route);
  // A dead letter that arrives here was moved back by someone else, and starts afresh.
  const state = own?.dead ? undefined : own;
  const { count } = delivery;
  // Past what retries can explain, the count is of crashes, and spends no attempts.
  const failedInPlace = count <= inPlace ? count - 1 : 0;
  return {
    attempts: (state?.attempts ?? 0) + failedInPlace,
    dueAt: state?.due ?? 0,
    since: own?.dead ? now : (state?.since ?? usableTime(delivery.storedAt) ?? now),
    redrives: (own?.redrives ?? 0) + (own?.dead ? 1 : 0),
    suspect: count > Math.max(inPlace, 2),
  };
}

/** What a copy to the inbox says. */
export function inboxState({ source, group }: Route, progress: Omit<Progress, 'suspect'>, sweep?: string): State {
  const { attempts, since, dueAt, redrives } = progress;
  return {
    source,
    group,
    attempts,
    since: Math.floor(since),
    due: dueAt || undefined,
    redrives: redrives || undefined,
    sweep,
  };
}
