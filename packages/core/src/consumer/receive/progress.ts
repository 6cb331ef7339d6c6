import type { Delivery, Receiver } from '../../contract/receiver.ts';
import type { Route } from '../../contract/topology.ts';
import { type State, usableTime } from '../../envelope/envelope.ts';
import { ownState, type Unpacked } from '../../envelope/unpack.ts';
import { MAX_RUNS_IN_PLACE } from '../../topology/subscription.ts';

/** Where a message stands with one group, from its envelope and the broker's count. Times are epoch milliseconds. */
export interface Progress {
  /** Runs that have failed. */
  readonly attempts: number;
  /** 0 if it has never had to wait. */
  readonly dueAt: number;
  /** The publish, or the last redrive. */
  readonly since: number;
  readonly redrives: number;
  /** Its last failure, in short. */
  readonly last: State['last'];
  /** Where a redrive waits to hear how it ends. */
  readonly canary: string | undefined;
}

/** How many deliveries of one stored message may be handler runs. It is 1 where every retry is a copy. */
export function runsInPlace(receiver: Receiver, route: Route): number {
  if (!receiver.defer || route.ordering === 'key') return 1;
  return receiver.limits.native ? route.attempts : Math.min(route.attempts, MAX_RUNS_IN_PLACE);
}

export function progressOf(
  delivery: Delivery,
  { state: written, notBefore = 0 }: Unpacked,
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
    dueAt: own ? (state?.due ?? 0) : notBefore,
    since: own?.dead ? now : (state?.since ?? Math.max(usableTime(delivery.storedAt) ?? now, notBefore)),
    redrives: (own?.redrives ?? 0) + (own?.dead ? 1 : 0),
    last: state?.last,
    canary: state?.canary,
  };
}

/** What a copy to the inbox says. */
export function inboxState({ source, group }: Route, progress: Progress): State {
  const { attempts, since, dueAt, redrives, last, canary } = progress;
  return {
    source,
    group,
    attempts,
    since: Math.floor(since),
    due: Math.ceil(dueAt) || undefined,
    redrives: redrives || undefined,
    last,
    canary,
  };
}
