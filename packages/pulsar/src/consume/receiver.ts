import {
  allEnd,
  DONE,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  type Result,
  type Route,
  sleep,
  systemClock,
} from '@redeliver/core/driver';
import { Mailbox, sharedController } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { FETCH_BYTES, fetching, fetchSome, LARGEST_FETCH } from '../protocol/fetch.ts';
import { Journal } from '../protocol/journal.ts';
import { recoverProperties } from '../protocol/recover-properties.ts';
import { knownSchema } from '../protocol/schemas.ts';
import { keepDeadLetters, producerSpec } from '../sender.ts';
import { type RouteTopics, topicsOf } from '../topology/names.ts';
import { unreadable } from '../wire.ts';
import { Acks } from './acks.ts';
import { GroupConsumers } from './consumers.ts';
import { CrashJournal } from './crash-journal.ts';
import { PulsarDelivery } from './delivery.ts';
import { Duplicates, RecentAcks } from './duplicates.ts';
import { Nacks, usesNacks } from './nacks.ts';
import { subscriptionTypes } from './subscribe.ts';
import { RetrySweep } from './sweep.ts';
import { HOLD_MS } from './timing.ts';
import { watchUnackedLimit } from './unacked-limit.ts';

/** Each consumer has a route object of its own, and passes it again when it reconnects. */
const acksByConsumer = new WeakMap<Route, RecentAcks>();

export async function openReceiver(
  connection: Connection,
  route: Route,
  options: ReceiveOptions,
  host: ReceiverHost,
  signal: AbortSignal,
): Promise<Receiver<PulsarDelivery>> {
  const topics = topicsOf(route);
  const { admin, settings } = connection;
  // The client would create whatever is missing.
  const [hasJournal, sourceSchema] = await Promise.all([
    admin.exists(topics.marks.topic, topics.marks.subscription, signal),
    knownSchema(admin, topics.source.topic, signal),
    admin.require(topics.source, signal),
    admin.require(topics.retry, signal),
  ]);
  const typed = (sourceSchema ?? settings.producer?.schema ?? settings.consumer?.schema) !== undefined;
  // This registers the schema. Typed consumers cannot join a retry topic that is in use and has none.
  if (typed && !options.sweep) {
    const spec = producerSpec(connection, { kind: 'inbox', route }, false);
    await connection.producers.use(spec, signal, async () => {}).catch(() => {});
  }
  const native = usesNacks(settings, route);
  const journal = new Journal(connection, topics.marks);
  const recentAcks = acksByConsumer.get(route) ?? new RecentAcks();
  acksByConsumer.set(route, recentAcks);
  const receiver = new PulsarReceiver(connection, topics, options, host, {
    recentAcks,
    nacks: native && !options.sweep ? new Nacks(route, topics.deadLetters, typed) : undefined,
    marks:
      native || options.sweep || hasJournal === false
        ? undefined
        : new CrashJournal(journal, connection.id, (cause) => host.warn(cause)),
  });
  try {
    await receiver.start(route, signal);
    return receiver;
  } catch (error) {
    await receiver.close(signal);
    throw error;
  }
}

class PulsarReceiver implements Receiver<PulsarDelivery> {
  readonly limits: ReceiverLimits;
  readonly marks: CrashJournal | undefined;
  readonly defer: Receiver<PulsarDelivery>['defer'];
  readonly reject: Receiver<PulsarDelivery>['reject'];
  readonly #connection: Connection;
  readonly #topics: RouteTopics;
  readonly #options: ReceiveOptions;
  readonly #host: ReceiverHost;
  readonly #nacks: Nacks | undefined;
  readonly #fetchSize: number;
  readonly #mailbox = new Mailbox<PulsarDelivery>();
  readonly #acks = new Acks();
  readonly #consumers: GroupConsumers;
  readonly #recentAcks: RecentAcks;
  readonly #duplicates: Duplicates;
  readonly #stopped = sharedController();
  #sweep: RetrySweep | undefined;

  constructor(
    connection: Connection,
    topics: RouteTopics,
    options: ReceiveOptions,
    host: ReceiverHost,
    { marks, nacks, recentAcks }: { marks: CrashJournal | undefined; nacks: Nacks | undefined; recentAcks: RecentAcks },
  ) {
    this.#connection = connection;
    this.#topics = topics;
    this.#options = options;
    this.#host = host;
    this.#consumers = new GroupConsumers(connection, (cause) => this.#break(cause));
    this.marks = marks;
    this.#nacks = nacks;
    this.#duplicates = new Duplicates(recentAcks);
    this.#recentAcks = recentAcks;
    // Other consumers cannot take what this one has buffered, so the buffer follows its concurrency.
    this.#fetchSize = options.sweep ? LARGEST_FETCH : Math.min(10 * options.concurrency, LARGEST_FETCH);
    this.limits = {
      receive: { size: LARGEST_FETCH, concurrent: 1 },
      settle: { size: 1000, concurrent: 4 },
      readAhead: LARGEST_FETCH,
      holdMs: HOLD_MS,
      giveBack: 'close',
      native: nacks !== undefined,
    };
    if (!nacks) return;
    this.defer = async (items) =>
      items.map(({ delivery, waitMs }) => this.#nacked(delivery, nacks.defer(delivery, waitMs)));
    this.reject = async (deliveries, signal) => {
      await keepDeadLetters(connection, topics.deadLetters, signal);
      return deliveries.map((delivery) => this.#nacked(delivery, nacks.reject(delivery)));
    };
  }

  async start(route: Route, signal: AbortSignal): Promise<void> {
    const types = subscriptionTypes(route, this.#options.sweep);
    const config = { ...fetching(this.#fetchSize), ...this.#nacks?.config };
    const { retries, backlog } = await this.#consumers.open(route, types, config, signal);
    if (this.#options.sweep && route.ordering !== 'key' && this.#connection.admin.configured) {
      const waiting = await RetrySweep.open(this.#connection, this.#topics.retry, retries, signal);
      this.#sweep = waiting;
      if (waiting) this.#pump(() => waiting.next(), true);
    }
    for (const consumer of [retries, backlog]) {
      const fetch = async (wanted: number): Promise<PulsarDelivery[]> =>
        (await fetchSome(consumer, wanted, route.ordering === 'key')).map((raw) => new PulsarDelivery(raw, consumer));
      this.#pump(fetch, consumer === retries);
    }
    void this.#recentAcks.ageUntil(this.#stopped.signal);
    this.#consumers.watch(this.#stopped.signal, () => !this.#recentAcks.empty);
    const warn = (cause: unknown): void => this.#host.warn(cause);
    watchUnackedLimit(this.#connection.admin, this.#topics.source, this.#duplicates, warn, this.#stopped.signal);
  }

  async receive(max: number, signal: AbortSignal): Promise<PulsarDelivery[]> {
    const deliveries = await this.#mailbox.take(max, signal);
    if (this.marks && deliveries.some((delivery) => delivery.count === 2))
      await this.marks.recordRunning(deliveries, signal);
    return deliveries;
  }

  async ack(deliveries: readonly PulsarDelivery[]): Promise<Result[]> {
    for (const delivery of deliveries) this.#duplicates.acknowledge(delivery);
    this.marks?.settled(deliveries);
    this.#acks.add(deliveries);
    this.#consumers.check();
    return allEnd(deliveries, DONE);
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#stopped.abort();
    if (this.#consumers.connected) {
      await this.marks?.close(signal).catch(() => {});
      if (this.#nacks) await sleep(systemClock, this.#nacks.movedBy - performance.now(), signal);
    }
    this.#nacks?.close();
    this.#acks.flush();
    await Promise.all([this.#consumers.close(signal), this.#sweep?.close(signal)]);
  }

  /** Moves one topic's messages from the client to the mailbox, as long as that has room. */
  #pump(fetch: (wanted: number) => Promise<PulsarDelivery[]>, isRetry: boolean): void {
    const { signal } = this.#stopped;
    const mayBeRedelivery = this.marks?.redeliveryTest(isRetry, this.#options.concurrency);
    const pump = async (): Promise<void> => {
      for (let wanted = 1; !signal.aborted; ) {
        const fetched = await fetch(wanted);
        if (fetched.some(({ stored }) => !stored)) await recoverProperties(this.#connection.admin, fetched, signal);
        if (signal.aborted) return;
        const deliveries = fetched.filter((delivery) => this.#admit(delivery));
        const maybeRedelivered = mayBeRedelivery ? deliveries.filter(mayBeRedelivery) : [];
        if (maybeRedelivered.length > 0) await this.marks?.recordHeld(maybeRedelivered, signal);
        const fitInBytes = Math.ceil(FETCH_BYTES / ((fetched[0]?.body.length ?? 0) + 1));
        // A journal record costs the same for any number of messages. If handlers waited for this one, fetch more next time.
        const starved = maybeRedelivered.length > 0 && this.#mailbox.size === 0;
        wanted = starved ? Math.min(2 * fetched.length, 2 * LARGEST_FETCH, fitInBytes) : 1;
        for (const delivery of deliveries) this.#mailbox.push(delivery, isRetry);
        const room = Math.min(this.#fetchSize, fitInBytes);
        // Retries have room of their own, so that a backlog never makes them late.
        await this.#mailbox.below(isRetry ? 2 * this.#fetchSize + room : room, signal);
      }
    };
    pump().catch((cause) => this.#break(cause));
  }

  #admit(delivery: PulsarDelivery): boolean {
    if (this.#sweep?.isDuplicate(delivery)) return false;
    const known = this.#duplicates.admit(delivery);
    // The first ack may have been lost with a connection.
    if (known === 'acknowledged') this.#acks.add([delivery]);
    if (known !== 'new') return false;
    if (this.#nacks) delivery.count += delivery.raw.getRedeliveryCount();
    if (delivery.stored) return true;
    this.#host.warn(unreadable(delivery.id));
    // A migration must leave it, since its copy would have no headers.
    return !this.#options.sweep;
  }

  #nacked(delivery: PulsarDelivery, result: Result): Result {
    if (result === DONE) this.#duplicates.release(delivery);
    return result;
  }

  #break(cause: unknown): void {
    if (this.#stopped.signal.aborted) return;
    this.#stopped.abort();
    // Without an outage, an operator may have reset the cursor so that these run again.
    if (!this.#consumers.inOutage) this.#recentAcks.clear();
    this.#host.broken(cause);
  }
}
