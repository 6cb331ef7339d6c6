import { reconnectDelayMs, sleep } from '../clock.ts';
import type { Delivery } from '../contract/receiver.ts';
import { sharedController } from '../deadline.ts';
import { BATCH_TIMEOUT_MS } from '../send.ts';
import type { Session } from './session.ts';

/** What one receiver may have in this process: running, read ahead, waiting, following and settling together. */
const MAX_HELD = 20_000;
const MAX_HELD_BYTES = 64 * 2 ** 20;
/** Messages behind others of their key. Beyond this, a waiting key holds up the rest. */
const MAX_FOLLOWERS = 1000;
/** Outcomes that the broker has yet to confirm. A failed one holds its error, its copy and their promises. */
const MAX_UNSENT = 2000;

export interface Connectivity {
  up(): void;
  down(cause: unknown): void;
}

/** Asks a receiver for as many messages as the handlers will start within a moment. */
export class Intake {
  readonly #session: Session;
  readonly #connectivity: Connectivity;
  #receiving = sharedController();
  #open = 0;
  #asked = 0;
  /** How many receives to keep open. */
  #width = 1;
  #averageBytes = 0;
  #failures = 0;
  #state: 'flowing' | 'halting' | 'halted' = 'flowing';
  #scheduled = false;

  constructor(session: Session, connectivity: Connectivity) {
    this.#session = session;
    this.#connectivity = connectivity;
    // The condition never holds: this is how the intake hears of every change until the session ends.
    void session.scheduler.changes.until(() => this.#wake(), session.ended);
    session.ended.addEventListener('abort', () => this.#receiving.abort());
  }

  /** Nothing more will arrive until the consumer resumes. */
  get halted(): boolean {
    return this.#state === 'halted';
  }

  /** Waits for the end of the turn, so that one receive covers all the slots that came free in it. */
  #wake(): false {
    if (this.#scheduled) return false;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      if (!this.#session.ended.aborted) this.#step();
    });
    return false;
  }

  #step(): void {
    const { scheduler } = this.#session;
    if (this.#state === 'halting') return;
    if (!scheduler.open) {
      if (this.#state === 'flowing') void this.#halt();
      return;
    }
    if (this.#receiving.signal.aborted) this.#receiving = sharedController();
    this.#state = 'flowing';
    for (let max = this.#room(); max > 0 && this.#open < this.#width; max = this.#room()) void this.#receive(max);
  }

  #room(): number {
    const { scheduler, limits, jobs, bytes, settler } = this.#session;
    const { now, soon } = scheduler.demand();
    const ahead = Math.min(soon, limits.readAhead);
    const { size, concurrent } = limits.receive;
    const behind =
      scheduler.lineup.lanes.followers >= Math.max(MAX_FOLLOWERS, limits.readAhead) ||
      settler.unsent >
        Math.min(MAX_UNSENT, Math.max(limits.readAhead, 2 * limits.settle.size * limits.settle.concurrent));
    // Handlers may hold any amount: these bounds are on what is held besides.
    const byCount = MAX_HELD + scheduler.running - jobs.size;
    const byBytes = Math.ceil((MAX_HELD_BYTES - bytes) / (this.#averageBytes || 1)) + scheduler.running;
    const room = behind ? 0 : Math.min(now + ahead, byCount, byBytes) - this.#asked;
    // Where each receive is a request, wait until it can be a full one, unless a slot would stand empty.
    const least = concurrent > 1 && now <= this.#asked ? Math.min(size, Math.ceil(ahead / 2)) : 1;
    return room >= least ? Math.min(room, size) : 0;
  }

  async #receive(max: number): Promise<void> {
    const session = this.#session;
    const { signal } = this.#receiving;
    this.#open++;
    this.#asked += max;
    let deliveries: Delivery[] = [];
    try {
      deliveries = await session.receiver.receive(max, signal);
      if (!signal.aborted && this.#failures > 0) {
        this.#failures = 0;
        this.#connectivity.up();
      }
    } catch (cause) {
      if (!signal.aborted) {
        this.#connectivity.down(cause);
        await sleep(session.runtime.clock, reconnectDelayMs(++this.#failures), signal);
      }
    }
    this.#open--;
    this.#asked -= max;
    this.#adapt(deliveries, max);
    session.accept(deliveries);
  }

  #adapt(deliveries: Delivery[], max: number): void {
    const { length } = deliveries;
    const wider = length === 0 ? 1 : length * 2 >= max ? this.#width + 1 : this.#width - 1;
    this.#width = Math.max(1, Math.min(wider, this.#session.limits.receive.concurrent));
    if (length === 0) return;
    const average = deliveries.reduce((sum, delivery) => sum + (delivery.body?.length ?? 0), 0) / length;
    this.#averageBytes = Math.max(average, (this.#averageBytes + average) / 2);
  }

  async #halt(): Promise<void> {
    const session = this.#session;
    const { receiver, runtime, ended, scheduler } = session;
    this.#state = 'halting';
    this.#receiving.abort();
    // An open poll may still bring messages, and those must be given back, not stranded.
    await scheduler.changes.until(() => this.#open === 0, ended);
    try {
      session.accept(
        await runtime.call(BATCH_TIMEOUT_MS, ended, async (signal) => (await receiver.halt?.(signal)) ?? []),
      );
    } catch (cause) {
      session.report(cause);
    }
    this.#state = 'halted';
    scheduler.advance();
  }
}
