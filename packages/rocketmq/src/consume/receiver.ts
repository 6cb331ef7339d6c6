import {
  type Marks,
  type ReceiveOptions,
  type Receiver,
  type ReceiverHost,
  type ReceiverLimits,
  RedeliverError,
  type Result,
  type Route,
} from '@redeliver/core/driver';
import { hasCode, sharedController } from '@redeliver/core/internal';
import type { Admin } from '../protocol/admin.ts';
import {
  LONGEST_PARK_MS,
  MAX_FETCH,
  OLDEST_PARKED_MS,
  REVIVE_MS,
  SHORTEST_LEASE_MS,
  TICK_MS,
} from '../protocol/limits.ts';
import type { Proxies } from '../protocol/proxies.ts';
import type { Sender } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import { BrokerReader } from './broker-reader.ts';
import { CrashMarkers } from './crash-markers.ts';
import type { Leased } from './delivery.ts';
import { GroupClient, type Reader } from './group-client.ts';
import { Poller } from './poller.ts';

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
  readonly #client: GroupClient;
  readonly #reader: Reader;
  readonly #poller: Poller;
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
    this.#client = new GroupClient(proxies, route);
    this.#reader = direct ? new BrokerReader(admin, route, this.#closed.signal) : this.#client;
    this.#poller = new Poller(this.#client, this.#reader, polling, (cause) => host.warn(cause));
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
      renew: (deliveries, signal) => Promise.all(deliveries.map((each) => this.#client.hide(each, leaseMs, signal))),
    };
  }

  async start(signal: AbortSignal): Promise<void> {
    const { notes } = topicsOf(this.#route);
    await this.#findTargets(signal);
    const found = await this.#proxies.find(notes, signal).catch((thrown) => {
      if (!hasCode(thrown, 'ACCESS_DENIED')) throw thrown;
    });
    const broker = found?.brokers[0];
    if (broker !== undefined) this.marks = new CrashMarkers(this.#client, this.#sender, this.#route, broker);
    await this.#client.registration.get(signal);

    // Whatever fails here fails a poll too, which reports it.
    const every = (ms: number, task: (closed: AbortSignal) => Promise<unknown>) =>
      this.#timers.push(setInterval(() => task(this.#closed.signal).catch(() => {}), ms));
    const ageMs = this.lease.durationMs / 6;
    every(ageMs, (closed) => this.#poller.renew(ageMs, closed));
    every(HEARTBEAT_MS, (closed) => this.#client.registration.beat(closed));
    every(3 * HEARTBEAT_MS, (closed) => this.#findTargets(closed));
  }

  receive(max: number, signal: AbortSignal): Promise<Leased[]> {
    return this.#poller.receive(max, signal);
  }

  halt(signal: AbortSignal): Promise<Leased[]> {
    return this.#poller.halt(signal);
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
    return Promise.all(deliveries.map((delivery) => this.#client.forward(delivery, signal)));
  }

  async close(signal: AbortSignal): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    // Core halts first, unless it has given this receiver up.
    await this.release(await this.halt(signal), signal).catch(() => {});
    await this.#sender.waits.flush(signal);
    this.#closed.abort();
    this.#client.registration.close();
  }

  async #park(delivery: Leased, waitMs: number, signal: AbortSignal, suspend: boolean): Promise<Result> {
    const result = await this.#client.hide(delivery, waitMs, signal, suspend);
    // A FIFO message stays in the backlog until it is acknowledged.
    if (result.status === 'done' && this.#route.ordering !== 'key')
      this.#sender.waits.add(this.#route, waitMs + REVIVE_MS);
    return result;
  }

  /** Again now and then, since a topic may spread to another broker. */
  async #findTargets(signal: AbortSignal): Promise<void> {
    const { source, inbox } = topicsOf(this.#route);
    for (const topic of [inbox, source]) {
      const tags = topic === source ? this.#route.filter : [];
      const { brokers } = await this.#proxies.describe(topic, signal);
      for (const broker of brokers) this.#poller.add({ topic, broker, tags }, topic === inbox);
    }
  }
}
