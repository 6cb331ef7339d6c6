import { systemClock } from '../clock.ts';
import type { Delivery } from '../contract/receiver.ts';
import { noneLeft } from '../kit/condition.ts';
import type { Dispatcher, ReceiverJobs } from './dispatch/dispatcher.ts';
import type { Blockage } from './dispatch/stalls.ts';
import type { Suspicion } from './isolation/suspicion.ts';
import { Job, type JobOwner } from './job.ts';
import { HeldMessages } from './receive/held-messages.ts';
import { keepLeases } from './receive/leases.ts';
import type { Demand, Holder, OpenReceiver, Which } from './receive/open-receiver.ts';
import { runsInPlace } from './receive/progress.ts';
import type { Announcer } from './settle/announcer.ts';
import { Settler } from './settle/settler.ts';
import { type Settlement, SKIP, type Verdict } from './settle/verdict.ts';
import { type DeliveryEvent, type DeliveryState, REVIEW, type Situation, transition } from './state.ts';

/** The most messages to hold behind earlier ones of their key. At this many, receiving stops for every key. */
const MAX_FOLLOWERS = 1000;
const GIVE_BACK: DeliveryEvent = { type: 'give-back' };
const LOST: DeliveryEvent = { type: 'lost' };

/** Owns the state of every job that one receiver has handed over, and does what each change of state calls for. */
export class Tracker implements Holder, JobOwner, ReceiverJobs {
  readonly open: OpenReceiver;
  readonly #dispatcher: Dispatcher;
  readonly #suspicion: Suspicion;
  readonly #announcer: Announcer;
  readonly #settler: Settler<Job>;
  readonly #jobs = new HeldMessages<Job>();
  readonly #timers = new Map<Job, () => void>();
  #received = 0;

  constructor(open: OpenReceiver, dispatcher: Dispatcher, suspicion: Suspicion, announcer: Announcer) {
    this.open = open;
    this.#dispatcher = dispatcher;
    this.#suspicion = suspicion;
    this.#announcer = announcer;
    this.#settler = new Settler(open, { settled: this.#settled, stuck: () => dispatcher.wake() });
    keepLeases(open, {
      held: this.#jobs,
      isSettling: (job) => job.state.is === 'settling',
      lose: (jobs) => this.#lose(jobs),
    });
    dispatcher.attach(this, open.closed);
  }

  apply(job: Job, event: DeliveryEvent): void {
    const from = job.state;
    const to = transition(from, event, this.#situationOf(job));
    if (to === from) return;
    job.state = to;
    job.queue?.remove(job);
    if (from.is === 'waiting') {
      this.#timers.get(job)?.();
      this.#timers.delete(job);
    }
    // A revocation only flags a job that is running or settling.
    if (event.type !== 'revoked' || to.is === 'ended') this.#enter(job, to);
    this.#announcer.changed(job, from, event);
    this.#dispatcher.wake();
  }

  #situationOf(job: Job): Situation {
    const { receiver, route, runtime } = this.open;
    return {
      mode: this.#dispatcher.mode,
      giveBack: receiver.limits.giveBack,
      ordered: route.ordering === 'key',
      holdMs: job.nextInLine ? Number.POSITIVE_INFINITY : receiver.limits.holdMs,
      waitMs: job.dueAt && job.dueAt - runtime.clock.now(),
      behindKey: this.#dispatcher.keys.isBehind(job),
      suspect: job.suspect,
      unsaved: job.attempts > job.storedAttempts,
    };
  }

  #enter(job: Job, state: DeliveryState): void {
    const { keys, ready } = this.#dispatcher;
    if (state.is === 'following') keys.follow(job);
    else if (state.is === 'settling') this.#settler.settle(job, state.verdict);
    else if (state.is === 'orphaned') this.#jobs.delete(job);
    else if (state.is === 'ready') {
      keys.lead(job);
      ready.add(job, state.forced);
    } else if (state.is === 'waiting') {
      keys.lead(job);
      const due = (): void => this.apply(job, REVIEW);
      this.#timers.set(job, this.open.runtime.clock.after(state.forMs, due));
    } else if (state.is === 'ended') {
      this.#jobs.delete(job);
      const next = keys.leave(job);
      next?.owner.apply(next, REVIEW);
    }
  }

  readonly #settled = (job: Job, verdict: Verdict, as: Settlement): void => {
    if (as === 'lost' && job.held && job.orderKey !== undefined) this.#returnFollowers([job]);
    this.apply(job, { type: 'settled', as });
    if (as !== 'lost') this.#announcer.settled(job, verdict);
    this.#dispatcher.wake();
  };

  /** Followers get the event first. Otherwise a leader that ends would start a follower that is about to end too. */
  applyToAll(event: DeliveryEvent, jobs: readonly Job[] = this.#jobs.toArray()): void {
    const leaders = jobs.filter((job) => job.state.is !== 'following');
    for (const job of jobs) if (job.state.is === 'following') this.apply(job, event);
    for (const job of leaders) this.apply(job, event);
  }

  get empty(): boolean {
    return this.#jobs.size === 0;
  }

  get unsent(): number {
    return this.#settler.unsent;
  }

  /** Why receiving must wait, even if handler slots are free. */
  blockage(): Blockage | undefined {
    const { keys, running } = this.#dispatcher;
    const progress = this.#received;
    if (keys.followers >= Math.max(MAX_FOLLOWERS, this.open.receiver.limits.readAhead)) {
      return { reason: 'ordering', progress };
    }
    if (this.#settler.behind) return { reason: 'outcomes', progress };
    return this.#jobs.room(running) <= 0 ? { reason: 'memory', progress } : undefined;
  }

  demand(): Demand | undefined {
    const dispatcher = this.#dispatcher;
    if (dispatcher.mode !== 'open') return undefined;
    const most = this.blockage() ? 0 : this.#jobs.room(dispatcher.running);
    return { ...dispatcher.demand(this.open.receiver.limits.giveBack !== 'never'), most };
  }

  accept(deliveries: readonly Delivery[], event = REVIEW): void {
    const { runtime, receiver, route } = this.open;
    const [now, leasedAt] = [runtime.clock.now(), runtime.clock.monotonic()];
    const explained = this.#suspicion.explainedCount(runsInPlace(receiver, route));
    this.#received += deliveries.length;
    for (const delivery of deliveries) {
      const job = new Job(this, delivery, delivery.count > explained, now, leasedAt);
      this.#jobs.add(job);
      this.apply(job, job.unwanted ? { type: 'decided', verdict: SKIP } : event);
    }
  }

  giveBack(buffered: readonly Delivery[], which: Which): void {
    this.applyToAll(GIVE_BACK, this.#jobs.matching(which));
    this.accept(buffered, GIVE_BACK);
  }

  async revoke(which: Which, withinMs: number): Promise<void> {
    const revoked = this.#jobs.matching(which);
    this.applyToAll({ type: 'revoked' }, revoked);
    await this.#dispatcher.changes.within(
      systemClock,
      withinMs,
      noneLeft(revoked, (job) => job.held),
    );
    this.#lose(revoked.filter((job) => job.held));
  }

  lose(which: Which): void {
    // A closed receiver loses what its driver had buffered too, so record the loss even if core held nothing.
    if (this.open.closed.aborted && this.#received > 0 && this.empty) this.#suspicion.sawTakeBack();
    this.#lose(this.#jobs.matching(which));
  }

  #lose(jobs: Job[]): void {
    if (jobs.length === 0) return;
    this.#suspicion.sawTakeBack();
    this.#returnFollowers(jobs);
    this.applyToAll(LOST, jobs);
    this.#dispatcher.abortOrphans();
  }

  /** Gives back the followers of lost messages, so that they cannot overtake them. After a close the broker has them already. */
  #returnFollowers(lost: readonly Job[]): void {
    if (this.open.receiver.limits.giveBack === 'close' || this.open.closed.aborted) return;
    const gone = new Set(lost);
    for (const key of new Set(lost.map((job) => job.orderKey))) {
      const followers = this.#dispatcher.keys.followersOf(key);
      for (const job of followers) if (job.owner === this && !gone.has(job)) this.apply(job, GIVE_BACK);
    }
  }
}
