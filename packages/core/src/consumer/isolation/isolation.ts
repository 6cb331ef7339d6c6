import type { Clock } from '../../clock.ts';
import type { Condition } from '../../kit/condition.ts';
import type { Events } from '../events.ts';
import type { Outcome } from '../handler/outcome.ts';
import type { Job } from '../job.ts';
import { deadLetter } from '../settle/judge.ts';
import { CrashMarkers } from './crash-markers.ts';
import { type Participant, type ProcessLock, processLockOf } from './process-lock.ts';

/** What isolation needs of a consumer. */
export interface IsolationHost {
  readonly stopping: AbortSignal;
  readonly changes: Condition;
  /** `undefined` also while the consumer is paused or stopping. */
  readonly nextSuspect: Job | undefined;
  /** Oldest first, and numbered in that order. */
  readonly runs: { readonly size: number; readonly last: { readonly serial: number } | undefined };
  /** Verdicts on their way to the broker. */
  readonly unsent: number;
  mayStart(): boolean;
  /** Starts a ready job. Its outcome counts only once it is given to `conclude`. */
  runAlone(job: Job): Promise<Outcome>;
  conclude(job: Job, outcome: Outcome): void;
  wake(): void;
}

// A suspect may hang, so every wait for it has a limit. The limits below are for a suspect with no crash so far. Each
// crash makes them four times as long, so that a message is dead-lettered only for crashes that it caused alone.
/** How long a suspect runs alone before ordinary messages run beside it. */
const ALONE_MS = 5000;
/** How long it keeps its marker while another suspect waits for one. */
const MARKED_MS = 120_000;
const LAST_STEP = 3;

/**
 * Runs suspects one at a time, with nothing else running and a durable marker around each. A crash then leaves a marker
 * on the message that caused it, and on no other.
 */
export class Isolation implements Participant {
  readonly #host: IsolationHost;
  readonly #clock: Clock;
  readonly #events: Events;
  readonly #lock: ProcessLock;
  readonly #markers = new CrashMarkers();
  /** `sharing`: a suspect is taking so long that ordinary messages run beside it. */
  #state: 'idle' | 'exclusive' | 'sharing' = 'idle';
  /** Runs up to this serial number are not waited for. */
  #givenUpOn = 0;

  constructor(host: IsolationHost, clock: Clock, events: Events) {
    this.#host = host;
    this.#clock = clock;
    this.#events = events;
    this.#lock = processLockOf(clock);
    this.#lock.participants.add(this);
  }

  get active(): boolean {
    return this.#state !== 'idle';
  }

  /** This consumer starts and receives nothing but for its suspects. */
  get exclusive(): boolean {
    return this.#state === 'exclusive';
  }

  get running(): number {
    return this.#host.runs.size;
  }

  /** No handler runs and every outcome is sent, since a crash would bring back a healthy message whose ack was not. */
  get quiet(): boolean {
    return (this.#host.runs.last?.serial ?? 0) <= this.#givenUpOn && this.#host.unsent === 0;
  }

  giveUpOnRuns(): void {
    this.#givenUpOn = this.#host.runs.last?.serial ?? this.#givenUpOn;
  }

  wake(): void {
    this.#host.wake();
  }

  /** Whether ordinary messages must wait, for this consumer's suspects or for another's. */
  holdsBack(): boolean {
    return this.exclusive || this.#lock.excludes(this);
  }

  /** Starts to run the suspects, if there are any. */
  consider(): void {
    if (!this.active && this.#next) void this.#runSuspects();
  }

  /** Call it after a change in the consumer. */
  notify(): void {
    this.#lock.changes.notify();
  }

  close(): void {
    this.#lock.participants.delete(this);
    this.#lock.release(this);
    this.notify();
  }

  get #next(): Job | undefined {
    return this.#host.nextSuspect;
  }

  async #runSuspects(): Promise<void> {
    const host = this.#host;
    this.#state = 'exclusive';
    while (this.#next) {
      if (!host.mayStart()) this.#lock.release(this);
      await host.changes.until(() => !this.#next || host.mayStart());
      if (this.#next) await this.#lock.acquire(this, host.stopping);
      if (this.#next) await this.#isolate(this.#next);
    }
    this.#state = 'idle';
    this.#lock.release(this);
    host.wake();
  }

  async #isolate(job: Job): Promise<void> {
    const { open } = job.owner;
    const { maxCrashes } = open.policy;
    const { crashes, clear } = await this.#markers.add(open, job);
    // A message that does not run to its end keeps its markers, if it had any before.
    if (job !== this.#next) return crashes === 0 ? clear() : undefined;
    if (crashes >= maxCrashes) {
      const error = { name: 'Crash', message: `The process died ${crashes} times while this message ran alone.` };
      return job.owner.apply(job, { type: 'decided', verdict: deadLetter(open, job, 'crashed', error, clear) });
    }

    const running = this.#host.runAlone(job);
    this.#events.emit('isolation', { id: job.id, crashes });
    const step = Math.min(LAST_STEP, crashes + Math.max(0, LAST_STEP + 1 - maxCrashes));
    const outcome = await this.#outlast(running, 4 ** step);
    if (outcome !== 'interrupted' || crashes === 0) await clear();
    if (outcome) this.#host.conclude(job, outcome);
    else void running.then((late) => this.#host.conclude(job, late));
  }

  /** Resolves to the run's outcome, or to `undefined` if it has had its time and another suspect is waiting. */
  async #outlast(running: Promise<Outcome>, patience: number): Promise<Outcome | undefined> {
    const { changes } = this.#host;
    let outcome: Outcome | undefined;
    void running.then((result) => {
      outcome = result;
      changes.notify();
    });
    const ended = (): boolean => outcome !== undefined;
    this.#lock.limit(this, ALONE_MS * patience);
    await changes.within(this.#clock, ALONE_MS * patience, ended);
    if (ended()) return outcome;

    this.#state = 'sharing';
    this.#host.wake();
    await changes.within(this.#clock, (MARKED_MS - ALONE_MS) * patience, ended);
    await changes.until(() => ended() || this.#next !== undefined);
    this.#state = 'exclusive';
    return outcome;
  }
}
