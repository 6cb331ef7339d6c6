import {
  hasCode,
  type Marks,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  RedeliverError,
  type Result,
  type Route,
  sharedController,
} from '@redeliver/core/driver';
import type { Admin } from './admin.ts';
import type { Leased } from './delivery.ts';
import { DirectReader } from './direct.ts';
import { LONGEST_PARK_MS, MAX_FETCH, OLDEST_PARKED_MS, REVIVE_MS, SHORTEST_LEASE_MS, TICK_MS } from './limits.ts';
import { NotedMarks } from './marks.ts';
import { Member, type Reader } from './member.ts';
import { topicsOf } from './names.ts';
import { Polls } from './polls.ts';
import type { Proxies } from './proxy.ts';
import type { Sender } from './sender.ts';

const HEARTBEAT_MS = 10_000;
/** The broker would turn a shorter wait into many times its length. What is left of a one-second wait still passes. */
const SHORTEST_IN_PLACE_MS = 750;

const NOT_IN_PLACE: Result = {
  status: 'refused',
  cause: new RedeliverError('UNSUPPORTED', 'RocketMQ cannot keep this wait by invisibility.'),
};

export class GroupReceiver implements Receiver<Leased> {
  readonly limits: ReceiverLimits;
  readonly lease: NonNullable<Receiver<Leased>['lease']>;
  marks: Marks<Leased> | undefined;
  readonly #proxies: Proxies;
  readonly #sender: Sender;
  readonly #route: Route;
  readonly #member: Member;
  readonly #reader: Reader;
  readonly #polls: Polls;
  readonly #closed = sharedController();
  readonly #timers: NodeJS.Timeout[] = [];

  constructor(
    { admin, proxies, sender }: { admin: Admin; proxies: Proxies; sender: Sender },
    route: Route,
    options: ReceiveOptions,
    host: ReceiverHost,
  ) {
    const ordered = route.ordering === 'key';
    const leaseMs = Math.min(Math.max(options.leaseMs, SHORTEST_LEASE_MS), LONGEST_PARK_MS);
    // Only a sweep is sure to reach the brokers' own ports, and has no use for the proxy's delivery limit.
    const direct = options.sweep && !ordered;
    // A FIFO batch comes back whole, with every count raised, unless all of it is acknowledged.
    const polling = { size: ordered ? 1 : MAX_FETCH, width: ordered || direct ? 16 : 4, leaseMs };
    this.#proxies = proxies;
    this.#sender = sender;
    this.#route = route;
    this.#member = new Member(proxies, route);
    this.#reader = direct ? new DirectReader(admin, route, this.#closed.signal) : this.#member;
    this.#polls = new Polls(this.#member, this.#reader, polling, (cause) => host.warn(cause));
    this.limits = {
      receive:
        ordered || direct
          ? { size: polling.size * polling.width, concurrent: 1 }
          : { size: polling.size, concurrent: polling.width },
      settle: { size: direct ? 1000 : 128, concurrent: 4 },
      readAhead: ordered ? 0 : direct ? 1000 : 256,
      holdMs: 2 * TICK_MS,
      // A copy can be received at once. A release takes seconds, and spends a delivery on a broker that cannot suspend.
      giveBack: ordered ? 'release' : 'copy',
      native: false,
    };
    this.lease = {
      durationMs: leaseMs,
      renew: (deliveries, signal) => Promise.all(deliveries.map((each) => this.#member.hide(each, leaseMs, signal))),
    };
  }

  async start(signal: AbortSignal): Promise<void> {
    const { notes } = topicsOf(this.#route);
    await this.#findFeeds(signal);
    const found = await this.#proxies.find(notes, signal).catch((thrown) => {
      if (!hasCode(thrown, 'ACCESS_DENIED')) throw thrown;
    });
    const broker = found?.brokers[0];
    if (broker !== undefined) this.marks = new NotedMarks(this.#member, this.#sender, this.#route, broker);
    await this.#member.session.get(signal);

    // Whatever fails here fails a poll too, which reports it.
    const every = (ms: number, task: (closed: AbortSignal) => Promise<unknown>) =>
      this.#timers.push(setInterval(() => task(this.#closed.signal).catch(() => {}), ms));
    const ageMs = this.lease.durationMs / 6;
    every(ageMs, (closed) => this.#polls.renew(ageMs, closed));
    every(HEARTBEAT_MS, (closed) => this.#member.session.beat(closed));
    every(3 * HEARTBEAT_MS, (closed) => this.#findFeeds(closed));
  }

  receive(max: number, signal: AbortSignal): Promise<Leased[]> {
    return this.#polls.receive(max, signal);
  }

  halt(signal: AbortSignal): Promise<Leased[]> {
    return this.#polls.halt(signal);
  }

  ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return this.#reader.ack(deliveries, signal);
  }

  defer(items: readonly { delivery: Leased; waitMs: number }[], signal: AbortSignal): Promise<Result[]> {
    const now = Date.now();
    return Promise.all(
      items.map(({ delivery, waitMs }) => {
        const fits =
          waitMs >= SHORTEST_IN_PLACE_MS &&
          waitMs <= LONGEST_PARK_MS &&
          now + waitMs < delivery.writtenAt + OLDEST_PARKED_MS;
        return fits ? this.#park(delivery, waitMs, signal, false) : NOT_IN_PLACE;
      }),
    );
  }

  release(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return Promise.all(deliveries.map((delivery) => this.#park(delivery, 0, signal, true)));
  }

  reject(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return Promise.all(deliveries.map((delivery) => this.#member.forward(delivery, signal)));
  }

  async close(signal: AbortSignal): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    // Core halts first, unless it has given this receiver up.
    await this.release(await this.halt(signal), signal).catch(() => {});
    await this.#sender.waits.flush(signal);
    this.#closed.abort();
    this.#member.session.close();
  }

  async #park(delivery: Leased, waitMs: number, signal: AbortSignal, suspend: boolean): Promise<Result> {
    const result = await this.#member.hide(delivery, waitMs, signal, suspend);
    // A FIFO message stays in the backlog until it is acknowledged.
    if (result.status === 'done' && this.#route.ordering !== 'key')
      this.#sender.waits.add(this.#route, waitMs + REVIVE_MS);
    return result;
  }

  /** Again now and then, since a topic may spread to another broker. */
  async #findFeeds(signal: AbortSignal): Promise<void> {
    const { source, inbox } = topicsOf(this.#route);
    for (const topic of [inbox, source]) {
      const tags = topic === source ? this.#route.filter : [];
      const { brokers } = await this.#proxies.describe(topic, signal);
      for (const broker of brokers) this.#polls.add({ topic, broker, tags }, topic === inbox);
    }
  }
}
