import type { Clock } from '../clock.ts';
import { sharedController } from '../deadline.ts';
import { RedeliverError } from '../errors.ts';
import { Condition } from '../kit/condition.ts';
import { Pace } from '../pace.ts';
import { Breaker } from './breaker.ts';
import type { Events } from './events.ts';
import { type Floor, floorOf } from './floor.ts';
import type { Invoke } from './invoke.ts';
import { Isolation } from './isolation.ts';
import type { Job } from './job.ts';
import { Lineup } from './lineup.ts';
import type { Settings } from './options.ts';
import { type Outcome, Run } from './run.ts';
import type { Session } from './session.ts';
import { MOMENT_MS, Throughput } from './throughput.ts';

/** The handler slots of one consumer, shared by all its brokers: what starts, and when. */
export class Scheduler {
  readonly sessions = new Set<Session>();
  readonly lineup: Lineup;
  readonly changes = new Condition();
  /** Runs whose messages the broker has all taken back. They keep their slots until they end. */
  readonly orphans = new Set<Run>();
  /** Calls of the handler. */
  running = 0;
  /** Whether it takes on work: not paused, not stopping, and the breaker is not open. */
  open = true;
  /** Nothing is received until every broker has opened. */
  starting = true;
  readonly #settings: Settings;
  readonly #clock: Clock;
  readonly #invoke: Invoke;
  readonly #floor: Floor;
  readonly #isolation: Isolation;
  readonly #breaker: Breaker | undefined;
  readonly #pace: Pace | undefined;
  readonly #throughput = new Throughput();
  readonly #stopping = sharedController();
  #slots: number;
  #paused = false;
  #isolating = false;
  #cancelPace: (() => void) | undefined;

  constructor(settings: Settings, clock: Clock, invoke: Invoke, events: Events) {
    this.#settings = settings;
    this.#clock = clock;
    this.#invoke = invoke;
    this.#slots = settings.concurrency;
    this.lineup = new Lineup(clock, () => this.advance());
    this.#floor = floorOf(clock);
    this.#floor.neighbours.add(this);
    this.#isolation = new Isolation(this, this.#floor);
    this.#pace = settings.perSecond ? new Pace(settings.perSecond) : undefined;
    this.#breaker =
      settings.breaker &&
      new Breaker(settings.breaker, clock, (state) => {
        this.#slots = state === 'probing' ? Math.min(this.running + 1, settings.concurrency) : settings.concurrency;
        this.#setOpen();
        events.emit('breaker', { state });
      });
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** No handler is running, and no more will. */
  get drained(): boolean {
    return this.running === 0 && !this.#isolating && this.lineup.overdue.size === 0;
  }

  /** No handler is running, and every outcome has reached the broker or is stuck. */
  get quiet(): boolean {
    return this.running === 0 && [...this.sessions].every((session) => session.settler.unsent === 0);
  }

  /** How many more messages could start now, and how many within a moment. */
  demand(): { now: number; soon: number } {
    if (this.starting || this.lineup.suspects.size > 0) return { now: 0, soon: 0 };
    const paced = Math.ceil(((this.#pace?.perSecond ?? Number.POSITIVE_INFINITY) * MOMENT_MS) / 1000);
    const probing = this.#breaker?.state === 'probing';
    const now = Math.min((this.#slots - this.running) * (probing ? 1 : this.#settings.batchSize), paced);
    return { now: now - this.lineup.ready, soon: probing ? 0 : this.#throughput.perMoment(this.#clock.now()) };
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#setOpen();
  }

  stop(): void {
    this.#stopping.abort(new RedeliverError('CLOSED', 'The consumer has stopped.'));
    this.#breaker?.stop();
    this.#cancelPace?.();
    this.#setOpen();
  }

  /** Ends the runs that a stop has no more time for. */
  interrupt(): void {
    for (const job of this.lineup.overdue.take(Number.POSITIVE_INFINITY)) job.session.end(job);
    for (const session of this.sessions) for (const job of session.jobs) job.run?.interrupt(this.stopping.reason);
    for (const run of this.orphans) run.interrupt(this.stopping.reason);
    this.#floor.neighbours.delete(this);
  }

  #setOpen(): void {
    this.open = !this.#paused && !this.stopping.aborted && this.#breaker?.state !== 'open';
    for (const session of this.sessions) session.shed();
    this.advance();
  }

  /** Starts whatever can start, and wakes whoever waits on this consumer. Call it after any change. */
  advance(): void {
    if (this.lineup.suspects.size > 0 && this.open && !this.#isolating) void this.#isolate();
    while (this.running < this.#slots && this.#mayStart()) this.#start(this.#nextJobs(), this.#onEnd);
    this.changes.notify();
  }

  #mayStart(): boolean {
    const { lineup } = this;
    if (this.#isolating || (this.open ? lineup.ready : lineup.overdue.size) === 0) return false;
    return !this.#floor.excludes(this) && (!this.open || this.paced());
  }

  /** Whether the rate limit allows a start. If not, `advance` is called when it does. */
  paced(): boolean {
    const waitMs = this.#pace?.waitMs(this.#clock.now());
    if (!waitMs) return true;
    this.#cancelPace ??= this.#clock.after(waitMs, () => {
      this.#cancelPace = undefined;
      this.advance();
    });
    return false;
  }

  #nextJobs(): Job[] {
    const jobs = [this.lineup.next() as Job];
    const most = this.#breaker?.state === 'probing' ? 1 : this.#settings.batchSize;
    while (jobs.length < most && (this.open ? this.lineup.ready : this.lineup.overdue.size) > 0) {
      jobs.push(this.lineup.next() as Job);
    }
    return jobs;
  }

  #start(jobs: Job[], onEnd: (run: Run, outcome: Outcome | Outcome[]) => void): void {
    const run = new Run(jobs, onEnd);
    for (const job of jobs) {
      job.phase = 'running';
      job.run = run;
    }
    this.running++;
    this.#pace?.spend(this.#clock.now(), jobs.length);
    run.start(this.#invoke, this.#clock, this.#settings.timeoutMs);
  }

  #free(run: Run): void {
    this.running--;
    if (this.orphans.size > 0) this.orphans.delete(run);
    this.#throughput.record(run.jobs.length);
    if (this.running === 0) this.#floor.changes.notify();
  }

  readonly #onEnd = (run: Run, outcome: Outcome | Outcome[]): void => {
    this.#free(run);
    let index = 0;
    for (const job of run.jobs) this.conclude(job, Array.isArray(outcome) ? (outcome[index++] as Outcome) : outcome);
    this.advance();
  };

  runAlone(job: Job): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#start([job], (run, outcome) => {
        this.#free(run);
        resolve([outcome].flat()[0] as Outcome);
      });
    });
  }

  conclude(job: Job, outcome: Outcome): void {
    job.run = undefined;
    if (job.phase === 'ended') {
      // It was lost while it ran. Its key's next message has waited until now.
      job.session.vacate(job);
      return;
    }
    job.session.conclude(job, outcome);
    if (outcome !== 'interrupted') this.#breaker?.record(outcome !== 'succeeded');
  }

  async #isolate(): Promise<void> {
    this.#isolating = true;
    await this.#isolation.runSuspects();
    this.#isolating = false;
    this.advance();
  }
}
