import type { Clock } from '../../clock.ts';
import { sharedController } from '../../deadline.ts';
import { RedeliverError } from '../../errors.ts';
import { Condition } from '../../kit/condition.ts';
import { LinkedQueue } from '../../kit/linked-queue.ts';
import type { Events } from '../events.ts';
import { metShutdown, type Outcome } from '../handler/outcome.ts';
import { type Handler, Run, type RunEnd } from '../handler/run.ts';
import { Isolation, type IsolationHost } from '../isolation/isolation.ts';
import type { Job } from '../job.ts';
import type { Settings } from '../options.ts';
import { judge } from '../settle/judge.ts';
import { type DeliveryEvent, REVIEW, type Situation, START } from '../state.ts';
import { Admission } from './admission.ts';
import { KeyQueues } from './key-queues.ts';
import { ReadyQueue } from './ready-queue.ts';
import { type Blockage, StallWatch } from './stalls.ts';

/** One open receiver's jobs, as the dispatcher sees them. */
export interface ReceiverJobs {
  readonly empty: boolean;
  /** Verdicts on their way to the broker. */
  readonly unsent: number;
  blockage(): Blockage | undefined;
  applyToAll(event: DeliveryEvent, jobs?: readonly Job[]): void;
}

/** The handler slots of one consumer, shared by all its brokers: what starts, and when. */
export class Dispatcher implements IsolationHost {
  readonly ready = new ReadyQueue();
  readonly keys = new KeyQueues();
  /** Oldest first. A run whose messages the broker has taken back keeps its slot until it ends. */
  readonly runs = new LinkedQueue<Run>();
  /** Notified after every change in this consumer. */
  readonly changes = new Condition();
  readonly admission: Admission;
  readonly stalls: StallWatch;
  mode: Situation['mode'] = 'open';
  readonly #settings: Settings;
  readonly #clock: Clock;
  readonly #handler: Handler;
  readonly #isolation: Isolation;
  readonly #receivers = new Set<ReceiverJobs>();
  readonly #stopping = sharedController();
  #begun = false;
  #paused = false;
  #awake = false;
  #runsStarted = 0;
  /** Runs started for messages that are not suspects. */
  #ordinaryRuns = 0;

  constructor(settings: Settings, clock: Clock, handler: Handler, events: Events) {
    this.#settings = settings;
    this.#clock = clock;
    this.#handler = handler;
    this.#isolation = new Isolation(this, clock, events);
    this.admission = new Admission(settings, clock, events, {
      ready: this.ready,
      valueBy: handler.valueBy,
      review: () => this.#review(),
      wake: () => this.wake(),
    });
    const bounded = settings.timeoutMs !== undefined;
    this.stalls = new StallWatch(
      clock,
      () => this.#blockages(),
      (stall) => events.stalled(stall, bounded && stall.reason === 'handlers'),
    );
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  get running(): number {
    return this.runs.size;
  }

  get unsent(): number {
    return [...this.#receivers].reduce((sum, jobs) => sum + jobs.unsent, 0);
  }

  /** No handler is running, and after a stop no more will. */
  get drained(): boolean {
    return this.running === 0 && !this.#isolation.active && this.ready.forced.size === 0;
  }

  get nextSuspect(): Job | undefined {
    if (this.mode !== 'open' || this.ready.suspects.size === 0) return undefined;
    const job = this.admission.probing ? this.admission.next() : this.ready.suspects.first;
    return job?.suspect ? job : undefined;
  }

  attach(jobs: ReceiverJobs, closed: AbortSignal): void {
    this.#receivers.add(jobs);
    closed.addEventListener('abort', () => this.#receivers.delete(jobs));
  }

  /** Nothing is received before this. */
  begin(): void {
    this.#begun = true;
    this.wake();
  }

  /** How many more messages could start now, and how many within a moment. */
  demand(canGiveBack: boolean): { now: number; soon: number } {
    if (!this.#begun || this.#isolation.exclusive) return { now: 0, soon: 0 };
    const { concurrency, batchSize } = this.#settings;
    return this.admission.demand((concurrency - this.running) * batchSize, canGiveBack);
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.#review();
  }

  stop(): void {
    this.#stopping.abort(new RedeliverError('CLOSED', 'The consumer has stopped.'));
    this.admission.stop();
    this.#review();
  }

  /** When a stop is out of time: aborts the running handlers, and leaves unstarted jobs to the broker. */
  interrupt(): void {
    for (const job of this.ready.forced.toArray()) job.owner.apply(job, { type: 'lost' });
    for (const run of this.runs.toArray()) run.interrupt(this.stopping.reason);
    this.#isolation.close();
  }

  /** Aborts the signal of each handler whose messages the broker has all taken back. */
  abortOrphans(): void {
    for (const run of this.runs.toArray()) {
      if (run.jobs.some((job) => job.held)) continue;
      run.controller.abort(new RedeliverError('CLOSED', 'The broker has taken this message back.'));
    }
  }

  #review(): void {
    const mode = this.stopping.aborted ? 'stopping' : this.#paused || this.admission.pausing ? 'paused' : 'open';
    const closing = mode !== 'open' && mode !== this.mode;
    this.mode = mode;
    if (closing) for (const jobs of this.#receivers) jobs.applyToAll(REVIEW);
    this.wake();
  }

  /** Schedules one dispatch, in a microtask, however often it is called before that. */
  wake(): void {
    if (this.#awake) return;
    this.#awake = true;
    void Promise.resolve().then(this.#dispatch);
  }

  readonly #dispatch = (): void => {
    this.#isolation.consider();
    const now = this.#clock.monotonic();
    while (this.ready.size > 0 && this.mayStart() && !this.#isolation.holdsBack()) {
      const jobs = this.#takeBatch();
      if (jobs.length === 0) break;
      this.#ordinaryRuns++;
      this.#start(jobs, now, this.#ended);
    }
    this.#awake = false;
    // Again, since the runs that were just started or postponed may have been all that a suspect waited for.
    this.#isolation.consider();
    this.stalls.watch(this.mode === 'open' && (this.running > 0 || [...this.#receivers].some(({ empty }) => !empty)));
    this.changes.notify();
    this.#isolation.notify();
  };

  mayStart(): boolean {
    return this.running < this.#settings.concurrency && (this.mode !== 'open' || this.admission.allowsRun());
  }

  #takeBatch(): Job[] {
    const jobs: Job[] = [];
    const most = this.admission.probing ? 1 : this.#settings.batchSize;
    while (jobs.length < most) {
      const job = this.mode === 'open' ? this.admission.next() : this.ready.forced.first;
      if (!job || job.suspect) break;
      if (this.#take(job)) jobs.push(job);
    }
    return jobs;
  }

  /** A listener or a `by` function may have paused the consumer since the job was picked. */
  #take(job: Job): boolean {
    job.owner.apply(job, START);
    if (job.state.is === 'running') this.admission.started(job);
    return job.state.is === 'running';
  }

  #start(jobs: Job[], now: number, onEnd: RunEnd): void {
    const run = new Run(jobs, ++this.#runsStarted, now, onEnd);
    this.runs.push(run);
    run.start(this.#handler, this.#clock, this.#settings.timeoutMs);
  }

  readonly #ended: RunEnd = (run, outcomes) => {
    this.runs.remove(run);
    let index = 0;
    for (const job of run.jobs) this.conclude(job, Array.isArray(outcomes) ? (outcomes[index++] as Outcome) : outcomes);
  };

  runAlone(job: Job): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#take(job);
      this.#start([job], this.#clock.monotonic(), (run, outcomes) => {
        this.runs.remove(run);
        resolve([outcomes].flat()[0] as Outcome);
      });
    });
  }

  conclude(job: Job, given: Outcome): void {
    const { owner } = job;
    const outcome = !job.held || (this.mode === 'stopping' && metShutdown(given)) ? 'interrupted' : given;
    const excused = typeof outcome === 'object' && this.admission.excuses(job);
    // Before `judge`, after which the breaker could no longer tell a first failure from a repeated one.
    this.admission.ended(job, outcome);
    if (outcome === 'interrupted') owner.apply(job, { type: 'interrupted' });
    else owner.apply(job, { type: 'decided', verdict: judge(owner.open, job, outcome, excused, this.#handler) });
  }

  #blockages(): Blockage[] {
    const [all, ordinary] = [this.#runsStarted, this.#ordinaryRuns];
    const full: Blockage[] = this.running >= this.#settings.concurrency ? [{ reason: 'handlers', progress: all }] : [];
    if (this.#isolation.exclusive) return [...full, { reason: 'isolation', progress: ordinary }];
    if (full.length > 0) return full;
    // A suspect waits behind one that hangs, or ordinary messages wait for another consumer's suspects.
    if (this.nextSuspect) return [{ reason: 'isolation', progress: all - ordinary }];
    if (this.ready.size > 0 && this.#isolation.holdsBack()) return [{ reason: 'isolation', progress: ordinary }];
    const blocking = this.runs.toArray().find((run) => run.jobs.some((job) => this.#blocksKey(job)));
    const blockages = [...this.#receivers].flatMap((jobs) => jobs.blockage() ?? []);
    return blocking ? [...blockages, { reason: 'ordering', progress: -blocking.serial }] : blockages;
  }

  /** Some brokers withhold a key's later messages while one is out. There we cannot see any wait, and assume that they do. */
  #blocksKey(job: Job): boolean {
    if (job.orderKey === undefined) return false;
    return job.owner.open.receiver.limits.giveBack !== 'close' || this.keys.followersOf(job.orderKey).length > 0;
  }
}
