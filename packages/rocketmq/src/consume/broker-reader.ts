import { DONE, notProvisioned, type Result, type Route, resultOf } from '@redeliver/core/driver';
import { groupBy } from '@redeliver/core/internal';
import type { Admin, Master } from '../protocol/admin.ts';
import { REPLY, REQUEST } from '../protocol/codes.ts';
import { POLL_MS } from '../protocol/limits.ts';
import { type LogRecord, readRecords, wireOf } from '../protocol/records.ts';
import type { Leased } from './delivery.ts';
import type { PollTarget, Reader } from './group-client.ts';
import { type Ack, acksFor, handlesFor } from './receipt-handles.ts';

const FROM_EARLIEST = 0;
const ALL_QUEUES = -1;

/**
 * Pops from the brokers themselves. The proxy acks each message with a request and a log record of its own, which holds a
 * reader to a fifth of a publisher's rate. These are the same pops, so consumers of the group can run beside them.
 */
export class BrokerReader implements Reader {
  readonly #admin: Admin;
  readonly #route: Route;
  readonly #closed: AbortSignal;
  readonly #masters = new Map<string, Master>();

  constructor(admin: Admin, route: Route, closed: AbortSignal) {
    this.#admin = admin;
    this.#route = route;
    this.#closed = closed;
  }

  /** Only closing cuts it short: the broker would go on polling, and hide what it found from everyone. */
  async poll({ topic, broker, tags }: PollTarget, max: number, leaseMs: number): Promise<Leased[]> {
    const { group } = this.#route;
    const what = { consumerGroup: group, topic, queueId: ALL_QUEUES, expType: 'TAG', exp: tags.join('||') || '*' };
    const how = { maxMsgNums: max, invisibleTime: leaseMs, pollTime: POLL_MS, initMode: FROM_EARLIEST, order: false };
    const request = { code: REQUEST.pop, fields: { ...what, ...how }, expected: [REPLY.atEnd, REPLY.pollEnded] };
    const { body, extFields = {} } = await this.#on(broker, topic, this.#closed, (master) =>
      this.#admin.ask(master, request, this.#closed),
    );
    const handleOf = handlesFor(group, { topic, broker }, extFields);
    const now = performance.now();
    const popped = readRecords(body).map((record) => leased(record, topic, handleOf(record), now));
    if (tags.length === 0) return popped;

    // The broker compares only the tags' hashes. If this ack fails, those messages return and are passed over again.
    const matches = ({ subject = '' }: Leased): boolean => tags.includes(subject);
    await this.ack(
      popped.filter((delivery) => !matches(delivery)),
      this.#closed,
    );
    return popped.filter(matches);
  }

  async ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    const failures = new Map<Leased, Result>();
    const ackOn = async ([broker, acks]: [string, Ack<Leased>[]]): Promise<void> => {
      const entries = acks.map(({ entry }) => entry);
      const topic = acks[0]?.deliveries[0]?.topic as string;
      await this.#on(broker, topic, signal, (to) => this.#admin.ackBatch(to, entries, signal)).catch((thrown) => {
        const result = resultOf(thrown);
        for (const delivery of acks.flatMap((ack) => ack.deliveries)) failures.set(delivery, result);
      });
    };
    const byBroker = groupBy(acksFor(this.#route.group, deliveries), ({ broker }) => broker);
    await Promise.all(Array.from(byBroker, ackOn));
    return deliveries.map((delivery) => failures.get(delivery) ?? DONE);
  }

  async #on<T>(broker: string, topic: string, signal: AbortSignal, call: (master: Master) => Promise<T>): Promise<T> {
    const master =
      this.#masters.get(broker) ??
      (await this.#admin.queues(topic, signal)).find((queue) => queue.master.name === broker)?.master;
    if (!master) throw notProvisioned(`Topic "${topic}" on broker "${broker}"`);
    this.#masters.set(broker, master);
    try {
      return await call(master);
    } catch (thrown) {
      // Another replica may have become the master.
      this.#masters.delete(broker);
      throw thrown;
    }
  }
}

function leased(record: LogRecord, topic: string, handle: string, leasedAt: number): Leased {
  const { properties, bornAt, storedAt: writtenAt, redeliveries } = record;
  const timeIn = (name: string): number => Number(properties.get(name)) || 0;
  const storedAt = Math.max(timeIn('BORN_TIMESTAMP') || bornAt, timeIn('TIMER_DELIVER_MS')) || writtenAt;
  const { id, body, key, subject, headers, properties: native, envelope } = wireOf(record);
  const count = redeliveries + 1;
  // No handler sees it, so it has no `raw`, and the record can be collected.
  return {
    topic,
    handle,
    leasedAt,
    writtenAt,
    storedAt,
    count,
    raw: undefined,
    id,
    body,
    key,
    subject,
    headers,
    properties: native,
    envelope,
  };
}
