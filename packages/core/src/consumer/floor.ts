import type { Clock } from '../clock.ts';
import { Condition } from '../kit/condition.ts';

/** A consumer, as the others in its process see it. */
export interface Neighbour {
  readonly running: number;
  advance(): void;
}

// Another subscription's handlers may run for minutes, or be what the suspect's handler is waiting for. So a suspect
// waits only so long for them, and holds them up only so long.
const WAIT_FOR_NEIGHBOURS_MS = 5000;
const HOLD_NEIGHBOURS_MS = 30_000;

/** Lets one consumer at a time have the whole process, since a crash takes every consumer in it down. */
export class Floor {
  readonly neighbours = new Set<Neighbour>();
  readonly changes = new Condition();
  readonly #clock: Clock;
  #holder: Neighbour | undefined;
  #cancelHold: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  excludes(neighbour: Neighbour): boolean {
    return this.#holder !== undefined && this.#holder !== neighbour;
  }

  /** Call it before each suspect. */
  async take(taker: Neighbour, signal: AbortSignal): Promise<void> {
    while (this.excludes(taker) && !signal.aborted) await this.changes.until(() => !this.excludes(taker), signal);
    if (signal.aborted) return;
    const held = this.#holder === taker;
    this.#holder = taker;
    this.#cancelHold?.();
    this.#cancelHold = this.#clock.after(HOLD_NEIGHBOURS_MS, () => this.leave(taker));
    if (held) return;

    const quiet = (): boolean => [...this.neighbours].every((each) => each.running === 0);
    await this.changes.within(this.#clock, WAIT_FOR_NEIGHBOURS_MS, quiet, signal);
  }

  leave(taker: Neighbour): void {
    if (this.#holder !== taker) return;
    this.#holder = undefined;
    this.#cancelHold?.();
    this.changes.notify();
    for (const neighbour of this.neighbours) neighbour.advance();
  }
}

const floors = new WeakMap<Clock, Floor>();

/** Consumers on a test broker's own clock are a process of their own. */
export function floorOf(clock: Clock): Floor {
  const floor = floors.get(clock) ?? new Floor(clock);
  floors.set(clock, floor);
  return floor;
}

/** How many handlers are running on this clock. A virtual clock lets them finish before it moves on. */
export function handlersRunning(clock: Clock): number {
  return [...floorOf(clock).neighbours].reduce((sum, neighbour) => sum + neighbour.running, 0);
}
