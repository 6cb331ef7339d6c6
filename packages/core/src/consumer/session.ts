import type { BrokerRuntime } from '../broker.ts';
import { systemClock } from '../clock.ts';
import type { Delivery, Receiver, ReceiverLimits } from '../contract/receiver.ts';
import type { Route } from '../contract/topology.ts';
import { sharedController } from '../deadline.ts';
import { RedeliverError } from '../errors.ts';
import type { Policy } from '../policy/define.ts';
import { publicError } from '../secrets.ts';
import type { Binding } from '../topology/plan.ts';
import type { Events } from './events.ts';
import { Job } from './job.ts';
import { keepLeases } from './leases.ts';
import type { ConsumeOptions } from './options.ts';
import { metShutdown, settleFailure } from './outcome.ts';
import { runsInPlace } from './progress.ts';
import type { Outcome } from './run.ts';
import type { Scheduler } from './scheduler.ts';
import { Settler } from './settler.ts';

/** What the sessions of one consumer share. */
export interface Shared {
  readonly scheduler: Scheduler;
  readonly events: Events;
  readonly redact: ConsumeOptions['redact'];
  /** A migration: messages go to the handler as they arrive, due or not, and one that fails is held until the end. */
  readonly sweep: boolean;
}

/** One open receiver, and the jobs that it has handed over. */
export class Session implements Shared {
  readonly runtime: BrokerRuntime;
  readonly route: Route;
  readonly policy: Policy;
  readonly receiver: Receiver;
  readonly limits: ReceiverLimits;
  readonly scheduler: Scheduler;
  readonly events: Events;
  readonly redact: Shared['redact'];
  readonly sweep: boolean;
  readonly ordered: boolean;
  readonly runsInPlace: number;
  readonly settler: Settler;
  readonly jobs = new Set<Job>();
  bytes = 0;
  readonly #ended = sharedController();
  readonly ended: AbortSignal = this.#ended.signal;
  #advancing = false;

  constructor({ runtime, route, policy }: Binding, receiver: Receiver, { scheduler, events, redact, sweep }: Shared) {
    this.runtime = runtime;
    this.route = route;
    this.policy = policy;
    this.receiver = receiver;
    this.limits = receiver.limits;
    this.scheduler = scheduler;
    this.events = events;
    this.redact = redact;
    this.sweep = sweep;
    this.ordered = route.ordering === 'key' && !sweep;
    this.runsInPlace = runsInPlace(receiver, route);
    this.settler = new Settler(this);
    scheduler.sessions.add(this);
    if (receiver.lease) keepLeases(this, receiver.lease);
  }

  accept(deliveries: readonly Delivery[]): void {
    if (this.ended.aborted) return;
    const now = this.runtime.clock.now();
    for (const delivery of deliveries) {
      const job = new Job(this, delivery, now);
      this.jobs.add(job);
      this.bytes += job.bytes;
      if (this.#sheds(job)) this.#giveBack(job);
      else if (!this.ordered || this.scheduler.lineup.lanes.enter(job)) this.#line(job, now);
    }
    this.scheduler.advance();
  }

  /** Puts a job in line again: for its retry in memory, or because its key's turn has come. */
  schedule(job: Job): void {
    if (this.#sheds(job)) this.#giveBack(job);
    else this.#line(job, this.runtime.clock.now());
    this.#advanceSoon();
  }

  #line(job: Job, now: number): void {
    const waitMs = this.sweep ? 0 : job.dueAt - now;
    if (waitMs > this.limits.holdMs && !job.pinned) void this.settler.parkAgain(job, waitMs);
    else this.scheduler.lineup.add(job, waitMs);
  }

  conclude(job: Job, outcome: Outcome): void {
    if (outcome === 'interrupted' || (this.scheduler.stopping.aborted && metShutdown(outcome))) {
      if (this.limits.giveBack === 'never' && this.scheduler.stopping.aborted) this.end(job);
      else this.schedule(job);
      return;
    }
    if (this.sweep && outcome !== 'succeeded') {
      // So that it does not run again, where the broker cannot take it back.
      job.pinned = true;
      if (this.#sheds(job)) this.#giveBack(job);
      else this.scheduler.lineup.add(job, Number.POSITIVE_INFINITY);
      return;
    }
    job.attempts++;
    if (outcome === 'succeeded') this.settler.handled(job);
    else settleFailure(job, outcome.error);
  }

  /** Through a pause it keeps what it can keep for free, and what it could not give back with its attempts. */
  #sheds(job: Job): boolean {
    const { open, stopping } = this.scheduler;
    return job.revoked || (!open && (stopping.aborted || (!job.pinned && this.limits.giveBack !== 'close')));
  }

  /** Gives back the jobs that will not start soon, after a pause, a stop or a revocation. */
  shed(): void {
    const { lineup } = this.scheduler;
    for (const job of lineup.extract((each) => each.session === this && this.#sheds(each))) this.#giveBack(job);
  }

  #giveBack(job: Job): void {
    const { giveBack } = this.limits;
    if (job.revoked || giveBack === 'close') this.end(job);
    else if (giveBack !== 'never') void this.settler.giveBack(job);
    else if (job.pinned || job.suspect || job.dueAt > this.runtime.clock.now()) this.end(job);
    else this.scheduler.lineup.overdue.push(job);
  }

  /** This process is done with the job. */
  end(job: Job): void {
    if (job.phase === 'ended') return;
    this.settler.forget(job);
    job.phase = 'ended';
    this.jobs.delete(job);
    this.bytes -= job.bytes;
    if (job.lane && !job.run) this.vacate(job);
    this.#advanceSoon();
  }

  vacate(job: Job): void {
    const next = this.scheduler.lineup.lanes.leave(job);
    next?.session.schedule(next);
  }

  /** The broker has taken these back, and will deliver them again. */
  lose(which: (job: Job) => boolean): void {
    const lost = new Set([...this.jobs].filter(which));
    const lanes = new Set([...lost].map((job) => job.lane));
    // A lost message's followers must not overtake it. A broker that cannot release them has taken them too.
    const follows = (job: Job): boolean =>
      this.limits.giveBack !== 'close' && job.session === this && job.phase === 'following' && lanes.has(job.lane);
    for (const job of this.scheduler.lineup.extract((each) => lost.has(each) || follows(each))) {
      if (!lost.has(job)) this.#giveBack(job);
    }
    for (const job of lost) this.#drop(job);
  }

  /** An outcome did not reach the broker, and will not. */
  abandon(job: Job, cause: unknown): void {
    if (job.phase === 'ended') return;
    if (cause !== undefined) this.report(cause);
    if (job.lane && this.limits.giveBack !== 'close') this.lose((each) => each === job);
    else this.#drop(job);
  }

  #drop(job: Job): void {
    const { run, phase } = job;
    this.end(job);
    if (phase === 'running' || phase === 'settling') this.events.emit('lost', { id: job.id });
    if (!run || run.ended || !run.jobs.every((each) => each.phase === 'ended')) return;
    this.scheduler.orphans.add(run);
    run.controller.abort(new RedeliverError('CLOSED', 'The broker has taken this message back.'));
  }

  async revoke(which: (delivery: Delivery) => boolean, withinMs: number): Promise<void> {
    const revoked = [...this.jobs].filter((job) => which(job.delivery));
    for (const job of revoked) job.revoked = true;
    this.shed();
    const settled = (): boolean => {
      while (revoked.at(-1)?.phase === 'ended') revoked.pop();
      return revoked.length === 0;
    };
    await this.scheduler.changes.within(systemClock, withinMs, settled);
    this.lose((job) => job.revoked && which(job.delivery));
  }

  report(cause: unknown): void {
    if (!this.ended.aborted) this.events.report(publicError(cause, this.runtime.scrub));
  }

  /** Whatever it still holds is left to the broker. */
  close(): void {
    this.#ended.abort(new RedeliverError('CLOSED', 'The receiver has closed.'));
    this.lose(() => true);
    this.scheduler.sessions.delete(this);
  }

  /** Once for a whole batch, and never from inside a loop over jobs. */
  #advanceSoon(): void {
    if (this.#advancing) return;
    this.#advancing = true;
    queueMicrotask(() => {
      this.#advancing = false;
      this.scheduler.advance();
    });
  }
}
