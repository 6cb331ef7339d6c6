import type { ReceiverLimits } from '../contract/receiver.ts';
import { GIVE_BACK, HANDLED, PARK, type Settlement, type Verdict } from './settle/verdict.ts';

/** Where one delivery stands in this process. docs/architecture.md has the diagram. */
export type DeliveryState =
  | { readonly is: 'received' }
  /** Behind an earlier message of its key. */
  | { readonly is: 'following' }
  /** Not yet due, and held in memory. */
  | { readonly is: 'waiting'; readonly forMs: number }
  /** It needs only a slot. A `forced` one cannot be given back, so it runs through a pause or a stop. */
  | { readonly is: 'ready'; readonly forced: boolean }
  /** `revoked`: the broker is about to take it back, so it may be settled but must not run again. */
  | { readonly is: 'running'; readonly revoked: boolean }
  | { readonly is: 'settling'; readonly verdict: Verdict; readonly revoked: boolean }
  /** The broker has taken it back, but its handler still runs, so its key stays blocked. */
  | { readonly is: 'orphaned' }
  | { readonly is: 'ended' };

export type DeliveryEvent =
  /** Something that decides its place has changed: it has arrived, its time or turn has come, or the consumer pauses. */
  | { readonly type: 'review' }
  /** It must go back to the broker, unless it has started. */
  | { readonly type: 'give-back' }
  | { readonly type: 'start' }
  /** After a run, or in place of one. */
  | { readonly type: 'decided'; readonly verdict: Verdict }
  /** A stop has cut its run short. */
  | { readonly type: 'interrupted' }
  | { readonly type: 'settled'; readonly as: Settlement }
  | { readonly type: 'revoked' }
  | { readonly type: 'lost' };

/** All else that a transition depends on. */
export interface Situation {
  /** An open breaker counts as a pause. */
  readonly mode: 'open' | 'paused' | 'stopping';
  readonly giveBack: ReceiverLimits['giveBack'];
  readonly ordered: boolean;
  /** The longest wait to hold in memory. */
  readonly holdMs: number;
  /** Until it is due. */
  readonly waitMs: number;
  readonly behindKey: boolean;
  readonly suspect: boolean;
  /** It has spent attempts that the broker has not stored. */
  readonly unsaved: boolean;
}

export const RECEIVED: DeliveryState = { is: 'received' };
const FOLLOWING: DeliveryState = { is: 'following' };
const READY: DeliveryState = { is: 'ready', forced: false };
const RUNNING: DeliveryState = { is: 'running', revoked: false };
const ENDED: DeliveryState = { is: 'ended' };

export const REVIEW: DeliveryEvent = { type: 'review' };
export const START: DeliveryEvent = { type: 'start' };

const ACKING: DeliveryState = { is: 'settling', verdict: HANDLED, revoked: false };
const settling = (verdict: Verdict, revoked = false): DeliveryState =>
  verdict === HANDLED && !revoked ? ACKING : { is: 'settling', verdict, revoked };

/** The next state. Pure. An event that does not concern a state returns that same state. */
export function transition(state: DeliveryState, event: DeliveryEvent, situation: Situation): DeliveryState {
  switch (state.is) {
    case 'running':
      return whileRunning(state, event, situation);
    case 'settling':
      return whileSettling(state, event, situation);
    case 'orphaned':
      return event.type === 'decided' || event.type === 'interrupted' ? ENDED : state;
    case 'ended':
      return state;
    default:
      return beforeRunning(state, event, situation);
  }
}

type In<Name extends DeliveryState['is']> = Extract<DeliveryState, { is: Name }>;

function beforeRunning(state: DeliveryState, event: DeliveryEvent, situation: Situation): DeliveryState {
  switch (event.type) {
    case 'review':
      return place(situation);
    case 'give-back':
      return giveBack(situation);
    case 'start':
      return state.is === 'ready' ? RUNNING : state;
    case 'decided':
      return settling(event.verdict);
    case 'revoked':
    case 'lost':
      return ENDED;
    default:
      return state;
  }
}

function whileRunning(state: In<'running'>, event: DeliveryEvent, situation: Situation): DeliveryState {
  switch (event.type) {
    case 'decided':
      // A copy would go behind its key's later messages, so an ordered retry waits in memory.
      if (event.verdict.kind === 'retry' && situation.ordered) return state.revoked ? ENDED : place(situation);
      return settling(event.verdict, state.revoked);
    case 'interrupted':
      return state.revoked || situation.giveBack === 'never' ? ENDED : giveBack(situation);
    case 'revoked':
      return { is: 'running', revoked: true };
    case 'lost':
      return { is: 'orphaned' };
    default:
      return state;
  }
}

function whileSettling(state: In<'settling'>, event: DeliveryEvent, situation: Situation): DeliveryState {
  switch (event.type) {
    case 'settled':
      if (event.as !== 'copy-refused' || state.revoked) return ENDED;
      return place({ ...situation, holdMs: Number.POSITIVE_INFINITY });
    case 'revoked':
      return settling(state.verdict, true);
    case 'lost':
      return ENDED;
    default:
      return state;
  }
}

/** The state for a delivery that has yet to run. */
function place(situation: Situation): DeliveryState {
  const { mode, ordered, waitMs } = situation;
  if (mode === 'stopping' || (mode === 'paused' && !staysWhilePaused(situation))) return giveBack(situation);
  if (situation.behindKey) return FOLLOWING;
  if (waitMs <= 0) return READY;
  return ordered || waitMs <= situation.holdMs ? { is: 'waiting', forMs: waitMs } : settling(PARK);
}

/** While paused, keep a delivery if only a close can return it, or if returning it would lose its order or its attempts. */
function staysWhilePaused({ giveBack, ordered, unsaved }: Situation): boolean {
  return giveBack === 'close' || ordered || unsaved;
}

/** Where it cannot be returned, it runs if that is safe. Otherwise the broker delivers it again after the close or the lease. */
function giveBack({ giveBack: way, ordered, unsaved, suspect, waitMs }: Situation): DeliveryState {
  if (way === 'release' || way === 'copy') return settling(GIVE_BACK);
  const mayRunNow = way === 'never' && !ordered && !unsaved && !suspect && waitMs <= 0;
  return mayRunNow ? { is: 'ready', forced: true } : ENDED;
}
