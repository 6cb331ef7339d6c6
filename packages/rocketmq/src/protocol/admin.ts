import { RedeliverError } from '@redeliver/core/driver';
import { type Address, type Config, parseAddress } from '../options.ts';
import { AdminPorts, type Request } from './admin-ports.ts';
import { REPLY, REQUEST } from './codes.ts';
import { MAX_FETCH } from './limits.ts';
import type { TopicType } from './proxies.ts';
import { type LogRecord, readRecords } from './records.ts';
import type { Reply } from './remoting.ts';

export interface Master {
  readonly name: string;
  readonly cluster: string;
  readonly address: Address;
}

export interface TopicQueue {
  readonly master: Master;
  readonly topic: string;
  readonly queueId: number;
}

/** It has more fields, which must be written back as they were. */
export interface GroupConfig {
  readonly groupName: string;
  readonly retryMaxTimes: number;
  readonly consumeMessageOrderly: boolean;
}

interface BrokerData {
  readonly brokerName: string;
  readonly cluster: string;
  readonly brokerAddrs: Readonly<Record<string, string>>;
}

/** A reply's body. RocketMQ leaves numeric keys unquoted. */
export const jsonIn = ({ body }: Reply) => JSON.parse(body.toString().replace(/([{,])(\d+):/g, '$1"$2":'));
const offsetIn = ({ extFields }: Reply): number => Number(extFields?.offset);

/** Removal records store this name. */
export const nameOf = ({ topic, master, queueId }: TopicQueue): string => `${topic} ${master.name} ${queueId}`;

export function mastersOf(queues: readonly TopicQueue[]): Master[] {
  return [...new Map(queues.map(({ master }) => [master.name, master])).values()];
}

function masterOf({ brokerName: name, cluster, brokerAddrs }: BrokerData): Master {
  if (brokerAddrs[0]) return { name, cluster, address: parseAddress(brokerAddrs[0]) };
  throw new RedeliverError('BROKER_UNREACHABLE', `RocketMQ broker "${name}" has no master. Try again when it has one.`);
}

/** What gRPC cannot do: make topics and groups, set and read offsets, and read messages without consuming them. */
export class Admin {
  /** The cluster's brokers, if the URL names them. */
  readonly declaredBrokers: readonly string[] | undefined;
  readonly #ports: AdminPorts;

  constructor(config: Config) {
    this.declaredBrokers = config.brokers;
    this.#ports = new AdminPorts(config);
  }

  /** For a request that only one part of the driver makes. */
  ask(master: Master, request: Request, signal: AbortSignal): Promise<Reply> {
    return this.#ports.ask(master.address, request, signal);
  }

  /** Those that are up, sorted by name. */
  async masters(signal: AbortSignal): Promise<Master[]> {
    const { brokerAddrTable } = jsonIn(await this.#ports.askNameServer({ code: REQUEST.cluster }, signal));
    return Object.values<BrokerData>(brokerAddrTable)
      .map(masterOf)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Only those on brokers that are up. None if there is no such topic. */
  async queues(topic: string, signal: AbortSignal): Promise<TopicQueue[]> {
    const request = { code: REQUEST.route, fields: { topic }, expected: [REPLY.noTopic] };
    const reply = await this.#ports.askNameServer(request, signal);
    if (reply.code === REPLY.noTopic) return [];
    const route: { brokerDatas: BrokerData[]; queueDatas: { brokerName: string; readQueueNums: number }[] } =
      jsonIn(reply);
    return route.brokerDatas.map(masterOf).flatMap((master) => {
      const length = route.queueDatas.find(({ brokerName }) => brokerName === master.name)?.readQueueNums ?? 0;
      return Array.from({ length }, (_, queueId) => ({ master, topic, queueId }));
    });
  }

  /** Only for a missing topic: the broker would silently change the type of one that exists. */
  async createTopic(
    master: Master,
    topic: string,
    type: TopicType,
    queues: number,
    signal: AbortSignal,
  ): Promise<void> {
    const shape = { readQueueNums: queues, writeQueueNums: queues, attributes: `+message.type=${type}` };
    const fields = { topic, defaultTopic: 'TBW102', perm: 6, topicFilterType: 'SINGLE_TAG', order: false, ...shape };
    await this.ask(master, { code: REQUEST.writeTopic, fields }, signal);
  }

  /** From the list of all, since asking for one group creates it. */
  async group(master: Master, name: string, signal: AbortSignal): Promise<GroupConfig | undefined> {
    const groups = jsonIn(await this.ask(master, { code: REQUEST.groups }, signal)).subscriptionGroupTable;
    return Object.hasOwn(groups, name) ? groups[name] : undefined;
  }

  async writeGroup(master: Master, group: GroupConfig, signal: AbortSignal): Promise<void> {
    // Attributes are written as changes, and those that are left out stay.
    await this.ask(master, { code: REQUEST.writeGroup, body: JSON.stringify({ ...group, attributes: {} }) }, signal);
  }

  async setting(master: Master, name: string, signal: AbortSignal): Promise<string | undefined> {
    const { body } = await this.ask(master, { code: REQUEST.brokerConfig }, signal);
    return new RegExp(`^${name}=(.*)`, 'm').exec(body.toString())?.[1];
  }

  /** The offset of the oldest message, or of the one to come. */
  async offset({ master, ...fields }: TopicQueue, which: 'first' | 'end', signal: AbortSignal): Promise<number> {
    return offsetIn(await this.ask(master, { code: REQUEST[`${which}Offset`], fields }, signal));
  }

  /** The offset of the first message that was stored at this time or later. */
  async offsetAt({ master, ...queue }: TopicQueue, timestamp: number, signal: AbortSignal): Promise<number> {
    return offsetIn(await this.ask(master, { code: REQUEST.offsetAtTime, fields: { ...queue, timestamp } }, signal));
  }

  async committed({ master, ...queue }: TopicQueue, group: string, signal: AbortSignal): Promise<number | undefined> {
    const fields = { ...queue, consumerGroup: group, setZeroIfNotFound: false };
    const reply = await this.ask(master, { code: REQUEST.readOffset, fields, expected: [REPLY.noOffset] }, signal);
    return reply.code === REPLY.noOffset ? undefined : offsetIn(reply);
  }

  async commit({ master, ...queue }: TopicQueue, group: string, offset: number, signal: AbortSignal): Promise<void> {
    const fields = { ...queue, consumerGroup: group, commitOffset: offset };
    const reply = await this.ask(master, { code: REQUEST.commitOffset, fields, expected: [REPLY.noGroup] }, signal);
    if (reply.code === 0) return;
    // A broker that has just joined lacks the group, and creates it on the first read. A poll would also set an offset, so
    // this pulls.
    await this.pull({ master, topic: queue.topic, queueId: 0 }, { group, offset: 0, max: 1 }, signal);
    await this.ask(master, { code: REQUEST.commitOffset, fields }, signal);
  }

  /** Up to `max` records with this tag from `offset` on, and where to go on. It leaves the group's offset alone. */
  async pull(
    { master, ...queue }: TopicQueue,
    { group, offset, max = MAX_FETCH, tag = '*' }: { group: string; offset: number; max?: number; tag?: string },
    signal: AbortSignal,
  ): Promise<{ records: LogRecord[]; next: number }> {
    const what = { consumerGroup: group, queueOffset: offset, maxMsgNums: Math.min(max, MAX_FETCH), subscription: tag };
    const how = { sysFlag: 4, commitOffset: 0, suspendTimeoutMillis: 0, subVersion: 0, expressionType: 'TAG' };
    const expected = [REPLY.atEnd, REPLY.noMatch, REPLY.moved];
    const reply = await this.ask(
      master,
      { code: REQUEST.pull, fields: { ...queue, ...what, ...how }, expected },
      signal,
    );
    const next = Number(reply.extFields?.nextBeginOffset);
    return { records: readRecords(reply.body), next: next > offset ? next : Number.POSITIVE_INFINITY };
  }

  /** The records with this tag from offset `from` up to `end`. */
  async *read(
    queue: TopicQueue,
    { from, end, ...what }: { group: string; from: number; end: number; tag?: string },
    signal: AbortSignal,
  ): AsyncGenerator<LogRecord> {
    for (let offset = from; offset < end; ) {
      const { records, next } = await this.pull(queue, { ...what, offset }, signal);
      yield* records.filter((record) => record.offset < end);
      offset = next;
    }
  }

  async ackBatch(master: Master, acks: readonly object[], signal: AbortSignal): Promise<void> {
    await this.ask(master, { code: REQUEST.ackBatch, body: JSON.stringify({ brokerName: master.name, acks }) }, signal);
  }

  close(): void {
    this.#ports.close();
  }
}
