import { reportCanary } from '../../operations/report-canary.ts';
import type { ConsumerEvents, Events } from '../events.ts';
import type { Message } from '../handler/message.ts';
import type { Job } from '../job.ts';
import type { DeliveryEvent, DeliveryState } from '../state.ts';
import type { Verdict } from './verdict.ts';

const CANARY_ENDS = { handled: 'handled', discard: 'discarded', 'dead-letter': 'dead' } as const;

/** Tells listeners, telemetry and a waiting redrive what has become of each message. */
export class Announcer {
  /** Outcomes so far. */
  count = 0;
  /** Replies to redrives that are on their way. */
  replying = 0;
  readonly #onReplied: () => void;
  readonly #events: Events;
  readonly #messageOf: (job: Job, attempt: number) => Message<unknown>;

  constructor(events: Events, messageOf: (job: Job, attempt: number) => Message<unknown>, onReplied: () => void) {
    this.#onReplied = onReplied;
    this.#events = events;
    this.#messageOf = messageOf;
  }

  /** Announces what no call to the broker will follow: a retry held in memory, or a lost message. */
  changed(job: Job, from: DeliveryState, event: DeliveryEvent): void {
    if (event.type === 'decided') {
      const inMemory = job.state.is !== 'settling' || job.state.verdict !== event.verdict;
      if (inMemory && from.is === 'running') this.settled(job, event.verdict);
    } else if (event.type === 'lost' || (event.type === 'settled' && event.as === 'lost')) {
      const started = from.is === 'running' || (from.is === 'settling' && isOutcome(from.verdict));
      if (started) this.#events.emit('lost', { id: job.id });
    }
  }

  /** Announces a verdict that the broker has accepted, or a retry that now waits in memory. */
  settled(job: Job, verdict: Verdict): void {
    if (!isOutcome(verdict)) return;
    this.count++;
    const { open } = job.owner;
    if (verdict.kind !== 'handled') open.runtime.observer?.moved(open.route, job.identified(), verdict);
    if (job.canary !== undefined && verdict.kind !== 'retry') {
      this.replying++;
      void reportCanary(open, job.canary, CANARY_ENDS[verdict.kind]).then(() => {
        this.replying--;
        this.#onReplied();
      });
    }
    if (this.#events.wants(verdict.kind)) this.#emit(job, verdict);
  }

  #emit(job: Job, verdict: Outcome): void {
    const { kind, ...fields } = verdict;
    const attempt = verdict.kind === 'retry' ? verdict.attempt : job.attempts;
    const event =
      verdict.kind === 'dead-letter' ? { id: job.id, failure: verdict.failure } : { id: job.id, attempt, ...fields };
    // Not enumerable, so that logging an event does not log the message's body.
    Object.defineProperty(event, 'message', { value: this.#messageOf(job, attempt) });
    this.#events.emit(kind, event as ConsumerEvents[typeof kind]);
  }
}

type Outcome = Exclude<Verdict, { kind: 'skip' | 'park' | 'give-back' }>;

function isOutcome(verdict: Verdict): verdict is Outcome {
  return verdict.kind !== 'skip' && verdict.kind !== 'park' && verdict.kind !== 'give-back';
}
