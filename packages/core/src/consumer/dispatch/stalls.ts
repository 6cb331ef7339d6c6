import type { Clock } from '../../clock.ts';

/** What can keep a consumer from running healthy messages, apart from a pause, a breaker, a rate limit and an outage. */
const EXPLANATIONS = {
  handlers: 'Every slot is taken by a handler that has not returned. If one can hang, set "timeout".',
  ordering:
    'Messages wait behind one of their key that is still running or waiting for a retry. If a handler can hang, set "timeout".',
  isolation: 'Messages that may have killed a process are running one at a time, and others wait for that.',
  outcomes: 'The broker is not confirming acknowledgements, retries or dead letters.',
  memory: 'The consumer holds as many unsettled messages as it may.',
} as const;

export type StallReason = keyof typeof EXPLANATIONS;

export interface Blockage {
  readonly reason: StallReason;
  /** It changes whenever what is blocked moves on, which tells a stall from mere load. */
  readonly progress: number;
}

export interface Stall {
  readonly reason: StallReason;
  readonly forMs: number;
  /** The reason as a sentence, with the fix. */
  readonly message: string;
}

const LOOK_MS = 10_000;
const STALL_MS = 30_000;
const REPEAT_MS = 300_000;

/** Looks at a busy consumer now and then, and reports each blockage that has not moved for a while. */
export class StallWatch {
  readonly #clock: Clock;
  readonly #look: () => Blockage[];
  readonly #report: (stall: Stall) => void;
  /** How long each blockage has lasted. It began at some time before it was first seen. */
  #ages = new Map<string, { reason: StallReason; forMs: number }>();
  #cancel: (() => void) | undefined;

  constructor(clock: Clock, look: () => Blockage[], report: (stall: Stall) => void) {
    this.#clock = clock;
    this.#look = look;
    this.#report = report;
  }

  /** The reason of a reported stall that has not ended. */
  get current(): StallReason | undefined {
    return this.#look().find((each) => (this.#ages.get(keyOf(each))?.forMs ?? 0) >= STALL_MS)?.reason;
  }

  /** An idle, paused or stopping consumer is not watched. */
  watch(busy: boolean): void {
    if (busy) this.#cancel ??= this.#clock.after(LOOK_MS, () => this.#tick());
    else if (this.#cancel) {
      this.#cancel();
      this.#cancel = undefined;
      this.#ages.clear();
    }
  }

  #tick(): void {
    const blockages = this.#look();
    const before = this.#ages;
    this.#ages = new Map(
      blockages.map((each) => {
        const forMs = (before.get(keyOf(each))?.forMs ?? -LOOK_MS) + LOOK_MS;
        return [keyOf(each), { reason: each.reason, forMs }];
      }),
    );
    this.#cancel = undefined;
    this.watch(true);
    for (const { reason, forMs } of this.#ages.values()) {
      if (forMs % REPEAT_MS === STALL_MS) this.#report({ reason, forMs, message: EXPLANATIONS[reason] });
    }
  }
}

const keyOf = ({ reason, progress }: Blockage): string => `${reason} ${progress}`;
