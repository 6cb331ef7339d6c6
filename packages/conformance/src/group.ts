import {
  type Broker,
  type ConsumeOptions,
  type Consumer,
  type ConsumerEvents,
  type Context,
  consume,
  type DeadLetter,
  deadLetters,
  type Message,
  type Plan,
  plan,
  type Subscription,
} from '@redeliver/core';
import { expect } from 'vitest';
import type { Harness } from './harness.ts';
import { keyOf, nameOf } from './messages.ts';

/** What a group needs of its trial. */
export interface GroupHost {
  readonly harness: Harness;
  readonly broker: Broker;
  until(what: string, holds: () => unknown, options?: { everyMs?: number; extraMs?: number }): Promise<void>;
}

/** One run of a handler. */
export interface Run {
  readonly name: string;
  readonly id: string;
  readonly attempt: number;
  readonly startedAt: number;
  endedAt?: number;
  succeeded?: true;
}

export type Handler = (name: string, context: Context, message: Message) => unknown;
export type Choices = Partial<Omit<ConsumeOptions, 'handle' | 'handleBatch'>> & { readonly broker?: Broker };

const EVENTS = [
  'handled',
  'retry',
  'dead-letter',
  'discard',
  'lost',
  'error',
  'disconnected',
  'reconnected',
  'stalled',
  'breaker',
] as const;
type Events = { readonly [Name in (typeof EVENTS)[number]]: ConsumerEvents[Name][] };

/** A subscription, with a record of every run and event of all the consumers that it has had. */
export class Group {
  readonly subscription: Subscription;
  readonly plan: Plan;
  readonly runs: Run[] = [];
  readonly events = Object.fromEntries(EVENTS.map((name) => [name, []])) as unknown as Events;
  /** Errors that consumers have reported, for the message of a scenario that fails. */
  readonly reported = new Set<string>();
  readonly #trial: GroupHost;
  #over = false;

  constructor(trial: GroupHost, subscription: Subscription) {
    this.#trial = trial;
    this.subscription = subscription;
    this.plan = plan(trial.broker, subscription);
  }

  /** Through the bare client, in one batch. Each name is a body. */
  publish(names: readonly string[]): Promise<void> {
    const ordered = this.subscription.ordering === 'key';
    const messages = names.map((name) => ({ body: Buffer.from(name), key: ordered ? keyOf(name) : undefined }));
    return this.#trial.harness.bare.publish(this.subscription, messages);
  }

  async consume(handler: Handler, { broker = this.#trial.broker, ...choices }: Choices = {}): Promise<Consumer> {
    const consumer = await consume(broker, {
      ...this.subscription,
      concurrency: 10,
      ...choices,
      handle: async (message, context) => {
        const run: Run = {
          name: nameOf(message.body),
          id: message.id,
          attempt: context.attempt,
          startedAt: Date.now(),
        };
        this.runs.push(run);
        try {
          await handler(run.name, context, message);
          run.succeeded = true;
        } finally {
          run.endedAt = Date.now();
        }
      },
    });
    for (const name of EVENTS) consumer.on(name, (event) => this.events[name].push(event as never));
    consumer.on('warning', ({ problem }) => this.reported.add(problem));
    consumer.on('error', ({ code, message }) => this.reported.add(`${code}: ${message}`));
    return consumer;
  }

  runsOf(name: string): Run[] {
    return this.runs.filter((run) => run.name === name);
  }

  /** The attempt numbers that the handler has seen, by message. */
  attempts(): Record<string, number[]> {
    const seen: Record<string, number[]> = {};
    for (const { name, attempt } of this.runs) seen[name] = [...(seen[name] ?? []), attempt];
    return seen;
  }

  /** Each wait runs from the end of a handler to the start of the next, and must be at least this long. */
  expectWaits(name: string, waitsMs: readonly number[]): void {
    const runs = this.runsOf(name);
    expect(runs, `runs of ${name}`).toHaveLength(waitsMs.length + 1);
    waitsMs.forEach((waitMs, index) => {
      const waitedMs = Number(runs[index + 1]?.startedAt) - Number(runs[index]?.endedAt);
      expect(waitedMs, `wait ${index + 1} of ${name}`).toBeGreaterThanOrEqual(waitMs);
    });
  }

  /** Keeps a handler busy until something has happened, or the scenario is over. */
  hold(holds: () => unknown): Promise<void> {
    return this.#trial.until('a handler may go on', () => this.#over || holds());
  }

  releaseHandlers(): void {
    this.#over = true;
  }

  started(name: string, runs = 1): Promise<void> {
    return this.#trial.until(`${name} has started ${runs} times`, () => this.runsOf(name).length >= runs);
  }

  succeeded(names: readonly string[]): Promise<void> {
    const hasSucceeded = (name: string) => this.runsOf(name).some((run) => run.succeeded);
    return this.#trial.until(`${names.length} messages have succeeded`, () => names.every(hasSucceeded));
  }

  emitted(name: keyof Events, count = 1): Promise<void> {
    return this.#trial.until(`${count} "${name}" events have fired`, () => this.events[name].length >= count);
  }

  /** Waits until consumers have reported this many final outcomes, and the broker agrees that nothing is left. */
  async ended(count: number, extraMs = 0): Promise<void> {
    const { handled, discard, 'dead-letter': dead } = this.events;
    const reported = () => handled.length + discard.length + dead.length >= count;
    await this.#trial.until(`${count} messages have ended`, reported, { extraMs });
    await this.drained();
  }

  /** Waits for something that only the broker can tell, and so asks less often. */
  onBroker(what: string, holds: () => unknown): Promise<void> {
    return this.#trial.until(what, holds, { everyMs: 500 });
  }

  drained(): Promise<void> {
    return this.onBroker('the broker holds nothing unsettled', async () => (await this.unsettled()) === 0);
  }

  /** For after a fault, which may cost events and add duplicates: these and no others end as dead letters. */
  async expectDead(names: readonly string[]): Promise<void> {
    const distinct = async () => new Set(await this.deadNames());
    await this.onBroker(`${names.length} dead letters are stored`, async () => (await distinct()).size >= names.length);
    await this.drained();
    expect(await distinct()).toEqual(new Set(names));
  }

  unsettled(): Promise<number> {
    return this.#trial.harness.bare.unsettled(this.subscription);
  }

  /** The names in the dead-letter queue, sorted, as the bare client sees them. */
  async deadNames(): Promise<string[]> {
    return (await this.#trial.harness.bare.deadLetters(this.subscription)).map(({ body }) => nameOf(body)).sort();
  }

  get deadLetters(): ReturnType<typeof deadLetters> {
    return deadLetters(this.#trial.broker, this.subscription);
  }

  async list(): Promise<DeadLetter[]> {
    const letters: DeadLetter[] = [];
    for await (const letter of this.deadLetters.list()) letters.push(letter);
    return letters;
  }

  /** The stored failures, by message. A message that was dead-lettered twice fails the scenario. */
  async failures(): Promise<Record<string, DeadLetter['failure']>> {
    const letters = await this.list();
    const failures = Object.fromEntries(letters.map(({ body, failure }) => [nameOf(body), failure]));
    expect(letters.map(({ body }) => nameOf(body))).toEqual(Object.keys(failures));
    return failures;
  }

  report(): string {
    const { source, group } = this.subscription;
    const counts = EVENTS.map((name) => `${this.events[name].length} ${name}`).join(', ');
    const last = this.runs.slice(-12).map(({ name, attempt }) => `${name}#${attempt}`);
    const summary = `${group} on ${source}: ${this.runs.length} runs, lastly ${last.join(' ')}; ${counts}`;
    return [summary, ...[...this.reported].slice(0, 5)].join('\n  ');
  }
}
