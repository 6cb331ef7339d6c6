import type { Clock } from '../../clock.ts';
import { Condition } from '../../kit/condition.ts';

/** A consumer, as the others in its process see it. */
export interface Participant {
  readonly running: number;
  /** A crash now would undo none of its work, apart from runs that are no longer waited for. */
  readonly quiet: boolean;
  /** Stops `quiet` from waiting for the present runs, which have already taken too long. */
  giveUpOnRuns(): void;
  wake(): void;
}

/** How long to wait for running handlers before a suspect starts anyway, since one may never end. */
const QUIET_WITHIN_MS = 5000;
/** The lock is released after this long, since a suspect's handler may be waiting for another consumer. */
const LONGEST_HOLD_MS = 30_000;
/** A holder may run suspects for this long before it lets waiting consumers in. */
const TURN_MS = 1000;

interface Hold {
  readonly by: Participant;
  readonly since: number;
  quietSince?: number;
  /** Another consumer has had to wait. */
  contended: boolean;
  cancelLimit?: () => void;
}

/**
 * Lets one consumer at a time have the whole process, since a crash takes every consumer in it down. If a hold has made
 * others wait, the lock then stays free for as long as it was held.
 */
export class ProcessLock {
  readonly participants = new Set<Participant>();
  /** Participants notify it of their changes. */
  readonly changes = new Condition();
  readonly #clock: Clock;
  #hold: Hold | undefined;
  #freeAt = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Whether the participant, which has work to start, must wait. It is woken when that ends. */
  excludes(participant: Participant): boolean {
    const hold = this.#hold;
    if (!hold || hold.by === participant) return false;
    hold.contended = true;
    return true;
  }

  /** Resolves when the process is as quiet as it will get. Call it before each suspect. */
  async acquire(by: Participant, signal: AbortSignal): Promise<void> {
    const clock = this.#clock;
    if (this.#hold?.contended && clock.monotonic() - (this.#hold.quietSince ?? 0) >= TURN_MS) this.release(by);
    while (this.#hold?.by !== by) {
      const restMs = this.#freeAt - clock.monotonic();
      if (signal.aborted) return;
      if (this.excludes(by)) await this.changes.until(() => !this.#hold, signal);
      else if (restMs > 0) await this.changes.within(clock, restMs, () => false, signal);
      else this.#hold = { by, since: clock.monotonic(), contended: false };
    }
    const hold = this.#hold;
    this.limit(by, LONGEST_HOLD_MS);
    const quiet = (): boolean => [...this.participants].every((participant) => participant.quiet);
    await this.changes.within(clock, QUIET_WITHIN_MS, quiet, signal);
    hold.quietSince ??= clock.monotonic();
    if (!signal.aborted) for (const participant of this.participants) participant.giveUpOnRuns();
  }

  /** Releases it after this long from now, at the latest. */
  limit(by: Participant, limitMs: number): void {
    if (this.#hold?.by !== by) return;
    this.#hold.cancelLimit?.();
    this.#hold.cancelLimit = this.#clock.after(Math.min(limitMs, LONGEST_HOLD_MS), () => this.release(by));
  }

  release(by: Participant): void {
    const hold = this.#hold;
    if (hold?.by !== by) return;
    const now = this.#clock.monotonic();
    hold.cancelLimit?.();
    this.#hold = undefined;
    if (hold.contended) this.#freeAt = now + Math.min(now - hold.since, LONGEST_HOLD_MS);
    this.changes.notify();
    for (const participant of this.participants) participant.wake();
  }
}

const locks = new WeakMap<Clock, ProcessLock>();

/** Consumers on a test broker's own clock are a process of their own. */
export function processLockOf(clock: Clock): ProcessLock {
  const lock = locks.get(clock) ?? new ProcessLock(clock);
  locks.set(clock, lock);
  return lock;
}

/** How many handlers are running on this clock. A virtual clock lets them finish before it moves on. */
export function handlersRunning(clock: Clock): number {
  return [...processLockOf(clock).participants].reduce((sum, participant) => sum + participant.running, 0);
}
