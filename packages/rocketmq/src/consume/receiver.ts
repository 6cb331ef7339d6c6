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
import { hasCode, refuseErrors, sharedController, withDeadline } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import { ifDenied } from '../errors.ts';
import {
  HEARTBEAT_MS,
  LONGEST_DELAY_MS,
  MAX_FETCH,
  OLDEST_IN_PLACE_MS,
  SHORTEST_LEASE_MS,
  TICK_MS,
} from '../protocol/limits.ts';
import { topicsOf } from '../topology/names.ts';
import { ORDERED_RETRIES } from '../topology/plan.ts';
import { BrokerReader } from './broker-reader.ts';
import { CrashMarkers } from './crash-markers.ts';
import type { Leased } from './delivery.ts';
import { FifoBatches } from './fifo-batches.ts';
import { GroupClient, type Reader } from './group-client.ts';
import { LeaseRecorder } from './lease-recorder.ts';
import { Maintenance } from './maintenance.ts';
import { OrderGuard } from './order-guard.ts';
import { Poller } from './poller.ts';
import { Registration } from './registration.ts';

/**
 * A retry in place is seconds late, so shorter waits are copies. It is under 1 s, since some of a wait has already
 * passed.
 */
const SHORTEST_IN_PLACE_MS = 750;
/** A broker that is frozen must not keep the consumer from the others. */
const PREPARE_TIMEOUT_MS = 10_000;
const UNREGISTER_TIMEOUT_MS = 1000;

const NOT_IN_PLACE: Result = {
  status: 'refused',
  cause: new RedeliverError('UNSUPPORTED', 'RocketMQ cannot keep this wait by invisibility.'),
};

export class GroupReceiver implements Receiver<Leased> {
  readonly limits: ReceiverLimits;
  readonly lease: NonNullable<Receiver<Leased>['lease']>;
  marks: Marks<Leased> | undefined;
  readonly #clients: Clients;
  readonly #route: Route;
  readonly #host: ReceiverHost;
  readonly #client: GroupClient;
  readonly #reader: Reader;
  readonly #fifo: FifoBatches | undefined;
  readonly #poller: Poller;
  readonly #maintenance: Maintenance;
  readonly #leaseRecorder: LeaseRecorder;
  readonly #closed = sharedController();
  readonly #timers: NodeJS.Timeout[] = [];
  #lastWarning = '';

  constructor(clients: Clients, route: Route, options: ReceiveOptions & { consumer: string }, host: ReceiverHost) {
    const { admin, proxies, sender } = clients;
    const ordered = route.ordering === 'key';
    const leaseMs = Math.min(Math.max(options.leaseMs, SHORTEST_LEASE_MS), LONGEST_DELAY_MS);
    // A sweep can bypass the proxy: migration needs the admin ports anyway, and does not need the proxy's delivery limit.
    const direct = options.sweep && !ordered;
    // An ordered poll gives core one message of a queue, however many it fetches.
    const polling = { size: ordered ? 1 : MAX_FETCH, width: ordered || direct ? 16 : 4, leaseMs };
    this.#clients = clients;
    this.#route = route;
    this.#host = host;
    this.#client = new GroupClient(new Registration(proxies, route, options.consumer, leaseMs), route);
    const renewOne = (delivery: Leased, signal: AbortSignal) =>
      this.#client.changeInvisibility(delivery, leaseMs, signal);
    if (ordered) {
      this.#fifo = new FifoBatches(new OrderGuard(this.#client, route.group), leaseMs, {
        allowsBatches: (signal) => this.#allowsBatches(signal),
        renew: renewOne,
        deliver: (delivery) => this.#poller.deliver(delivery),
      });
    }
    const renew = this.#fifo?.renew.bind(this.#fifo) ?? renewOne;
    this.#reader = this.#fifo ?? (direct ? new BrokerReader(admin, route, this.#closed.signal) : this.#client);
    this.#poller = new Poller(this.#reader, polling, { renew, warn: (cause) => host.warn(cause) });
    this.#maintenance = new Maintenance(admin, route);
    this.#leaseRecorder = new LeaseRecorder(sender, route, options.consumer, leaseMs);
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
      renew: (deliveries, signal) => Promise.all(deliveries.map((each) => renew(each, signal))),
    };
  }

  async start(signal: AbortSignal): Promise<void> {
    await this.#findTargets(signal);
    await this.#client.registration.get(signal);
    await this.#leaseRecorder.extend(signal).catch(() => {});

    const ageMs = this.lease.durationMs / 6;
    const moveStranded = (closed: AbortSignal) =>
      this.#maintenance.moveStranded(closed).catch((thrown) => this.#warnOfMaintenance(thrown));
    this.#every(ageMs, (closed) => this.#poller.renew(ageMs, closed));
    this.#every(HEARTBEAT_MS, (closed) => this.#client.registration.heartbeat(closed));
    this.#every(HEARTBEAT_MS, (closed) => this.#leaseRecorder.extend(closed));
    this.#every(HEARTBEAT_MS, (closed) => this.#findTargets(closed));
    this.#every(2 * TICK_MS, moveStranded);
  }

  async receive(max: number, signal: AbortSignal): Promise<Leased[]> {
    refuseErrors(this.#maintenance.findings);
    const deliveries = await this.#poller.receive(max, signal);
    if (!this.#fifo || this.marks) return deliveries;
    // With no crash markers and no limit in the group, nothing else would stop a poison message.
    const poison = deliveries.filter(({ count }) => count > this.#route.deliveryLimit);
    await this.reject(poison, signal).catch(() => {});
    return deliveries.filter((delivery) => !poison.includes(delivery));
  }

  async halt(signal: AbortSignal): Promise<Leased[]> {
    const buffered = await this.#poller.halt(signal);
    // Not through core, which would run them side by side if it resumed. If this fails, their leases run out.
    await this.release(this.#fifo?.takeWaiting() ?? [], signal).catch(() => {});
    return buffered;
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
          waitMs <= LONGEST_DELAY_MS &&
          now + waitMs < delivery.writtenAt + OLDEST_IN_PLACE_MS;
        return fits ? this.#returnAfter(delivery, waitMs, signal, false) : NOT_IN_PLACE;
      }),
    );
  }

  release(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    return Promise.all(deliveries.map((delivery) => this.#returnAfter(delivery, 0, signal, true)));
  }

  async reject(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    const results = await Promise.all(deliveries.map((delivery) => this.#client.forward(delivery, signal)));
    return this.#fifo?.advance(deliveries, results, signal) ?? results;
  }

  async close(signal: AbortSignal): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    // Core halts first, unless it has given this receiver up.
    await this.release(await this.halt(signal), signal).catch(() => {});
    await this.#clients.sender.waits.flush(signal);
    this.#closed.abort();
    const leaving = Promise.allSettled([this.#client.registration.close(), this.#leaseRecorder.end(signal)]);
    await withDeadline(UNREGISTER_TIMEOUT_MS, signal, () => leaving).catch(() => {});
  }

  /** Only where the count that a message gets from its batch cannot dead-letter it. */
  async #allowsBatches(signal: AbortSignal): Promise<boolean> {
    const { isFromBroker, deliveries } = await this.#client.registration.get(signal);
    return isFromBroker && deliveries > ORDERED_RETRIES && this.marks !== undefined;
  }

  /** Runs of one task never overlap. Errors are dropped, since their cause also fails a poll, which reports it. */
  #every(intervalMs: number, task: (closed: AbortSignal) => Promise<unknown>): void {
    let running = false;
    const tick = async (): Promise<void> => {
      if (running) return;
      running = true;
      await task(this.#closed.signal).catch(() => {});
      running = false;
    };
    this.#timers.push(setInterval(tick, intervalMs));
  }

  async #returnAfter(delivery: Leased, waitMs: number, signal: AbortSignal, suspend: boolean): Promise<Result> {
    const result = await this.#client.changeInvisibility(delivery, waitMs, signal, suspend);
    // A FIFO message stays in the backlog until it is acknowledged.
    if (result.status === 'done' && this.#route.ordering !== 'key') {
      const { handle, topic, count } = delivery;
      this.#clients.sender.waits.inPlace(this.#route, [handle, topic, count, Date.now() + waitMs]);
    }
    return result;
  }

  /** It is repeated, since a topic may spread to another broker, and a broker may come back. */
  async #findTargets(signal: AbortSignal): Promise<void> {
    const { proxies, sender } = this.#clients;
    const { source, inbox, notes } = topicsOf(this.#route);
    const [inboxes, sources] = [await proxies.describe(inbox, signal), await proxies.describe(source, signal)];
    await withDeadline(PREPARE_TIMEOUT_MS, signal, (limited) => this.#maintenance.prepare(limited)).catch((thrown) =>
      this.#warnOfMaintenance(thrown),
    );
    for (const broker of inboxes.brokers) this.#poller.add({ topic: inbox, broker, tags: [] }, true);
    for (const broker of sources.brokers) this.#poller.add({ topic: source, broker, tags: this.#route.filter }, false);
    if (this.marks) return;
    const broker = (await proxies.find(notes, signal).catch(ifDenied(undefined)))?.brokers[0];
    if (broker !== undefined) this.marks = new CrashMarkers(this.#client, sender, this.#route, broker);
  }

  /** Consuming works without the admin ports, and `inspect` has warned of what then goes unchecked. */
  #warnOfMaintenance(thrown: unknown): void {
    const isNew = String(thrown) !== this.#lastWarning && !hasCode(thrown, 'INVALID_URL', 'BROKER_UNREACHABLE');
    if (!isNew || this.#closed.signal.aborted) return;
    this.#lastWarning = String(thrown);
    this.#host.warn(thrown);
  }
}
