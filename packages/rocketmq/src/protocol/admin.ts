import { accessDenied, RedeliverError } from '@redeliver/core/driver';
import { brokerClosed, hasCode, pollUntil } from '@redeliver/core/internal';
import { type Address, type Config, parseAddress, showAddress } from '../options.ts';
import { MAX_FETCH } from './limits.ts';
import type { TopicType } from './proxies.ts';
import { type LogRecord, readRecords } from './records.ts';
import { type Fields, Remoting, type Reply } from './remoting.ts';

const REQUEST = {
  pull: 11,
  readOffset: 14,
  commitOffset: 15,
  writeTopic: 17,
  brokerConfig: 26,
  brokerState: 28,
  offsetAtTime: 29,
  endOffset: 30,
  firstOffset: 31,
  route: 105,
  cluster: 106,
  writeGroup: 200,
  groups: 201,
  pop: 200_050,
  ackBatch: 200_151,
} as const;

const REPLY = {
  busy: 2,
  denied: 16,
  noTopic: 17,
  atEnd: 19,
  noMatch: 20,
  moved: 21,
  noOffset: 22,
  pollEnded: 210,
} as const;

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

/** The one log of all a broker's topics, in bytes. */
export interface CommitLog {
  readonly end: number;
  /** The last of it, which is in no queue yet. */
  readonly unindexed: number;
}

interface BrokerData {
  readonly brokerName: string;
  readonly cluster: string;
  readonly brokerAddrs: Readonly<Record<string, string>>;
}

/** RocketMQ leaves numeric keys unquoted. */
const parse = ({ body }: Reply) => JSON.parse(body.toString().replace(/([{,])(\d+):/g, '$1"$2":'));
const offsetIn = ({ extFields }: Reply): number => Number(extFields?.offset);

function masterOf({ brokerName: name, cluster, brokerAddrs }: BrokerData): Master {
  if (brokerAddrs[0]) return { name, cluster, address: parseAddress(brokerAddrs[0]) };
  throw new RedeliverError('BROKER_UNREACHABLE', `RocketMQ broker "${name}" has no master. Try again when it has one.`);
}

/** What gRPC cannot do: make topics and groups, set and read offsets, read without side effects, and ack in bulk. */
export class Admin {
  readonly #config: Config;
  readonly #sockets = new Map<string, Remoting>();
  #closed = false;

  constructor(config: Config) {
    this.#config = config;
  }

  async masters(signal: AbortSignal): Promise<Master[]> {
    const brokers: BrokerData[] = Object.values(
      parse(await this.#askNames(REQUEST.cluster, {}, signal)).brokerAddrTable,
    );
    return brokers.map(masterOf).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** None if there is no such topic. */
  async queues(topic: string, signal: AbortSignal): Promise<TopicQueue[]> {
    const reply = await this.#askNames(REQUEST.route, { topic }, signal);
    if (reply.code === REPLY.noTopic) return [];
    const route: { brokerDatas: BrokerData[]; queueDatas: { brokerName: string; readQueueNums: number }[] } =
      parse(reply);
    return route.brokerDatas.map(masterOf).flatMap((master) => {
      const length = route.queueDatas.find(({ brokerName }) => brokerName === master.name)?.readQueueNums ?? 0;
      return Array.from({ length }, (_, queueId) => ({ master, topic, queueId }));
    });
  }

  /** It would silently change the type of a topic that exists. */
  async createTopic(
    master: Master,
    topic: string,
    type: TopicType,
    queues: number,
    signal: AbortSignal,
  ): Promise<void> {
    const shape = { readQueueNums: queues, writeQueueNums: queues, attributes: `+message.type=${type}` };
    const fields = { topic, defaultTopic: 'TBW102', perm: 6, topicFilterType: 'SINGLE_TAG', order: false, ...shape };
    await this.#ask(master.address, REQUEST.writeTopic, fields, signal);
  }

  /** From the list of all, since asking for one group creates it. */
  async group(master: Master, name: string, signal: AbortSignal): Promise<GroupConfig | undefined> {
    const groups = parse(await this.#ask(master.address, REQUEST.groups, {}, signal)).subscriptionGroupTable;
    return Object.hasOwn(groups, name) ? groups[name] : undefined;
  }

  async writeGroup(master: Master, group: GroupConfig, signal: AbortSignal): Promise<void> {
    // Attributes are written as changes, and those that are left out stay.
    await this.#ask(master.address, REQUEST.writeGroup, {}, signal, [], JSON.stringify({ ...group, attributes: {} }));
  }

  async setting(master: Master, name: string, signal: AbortSignal): Promise<string | undefined> {
    const { body } = await this.#ask(master.address, REQUEST.brokerConfig, {}, signal);
    return new RegExp(`^${name}=(.*)`, 'm').exec(body.toString())?.[1];
  }

  async commitLog(master: Master, signal: AbortSignal): Promise<CommitLog> {
    const { table } = parse(await this.#ask(master.address, REQUEST.brokerState, {}, signal));
    return { end: Number(table.commitLogMaxOffset), unindexed: Number(table.dispatchBehindBytes) };
  }

  /** The offset of the oldest message, or of the one to come. */
  async offset({ master, ...queue }: TopicQueue, which: 'first' | 'end', signal: AbortSignal): Promise<number> {
    return offsetIn(await this.#ask(master.address, REQUEST[`${which}Offset`], queue, signal));
  }

  async offsetAt({ master, ...queue }: TopicQueue, timestamp: number, signal: AbortSignal): Promise<number> {
    return offsetIn(await this.#ask(master.address, REQUEST.offsetAtTime, { ...queue, timestamp }, signal));
  }

  async committed({ master, ...queue }: TopicQueue, group: string, signal: AbortSignal): Promise<number | undefined> {
    const fields = { ...queue, consumerGroup: group, setZeroIfNotFound: false };
    const reply = await this.#ask(master.address, REQUEST.readOffset, fields, signal, [REPLY.noOffset]);
    return reply.code === REPLY.noOffset ? undefined : offsetIn(reply);
  }

  async commit({ master, ...queue }: TopicQueue, group: string, offset: number, signal: AbortSignal): Promise<void> {
    await this.#ask(
      master.address,
      REQUEST.commitOffset,
      { ...queue, consumerGroup: group, commitOffset: offset },
      signal,
    );
  }

  /** Up to `max` records with this tag from `offset` on, and where to go on. It leaves the group's position alone. */
  async pull(
    { master, ...queue }: TopicQueue,
    { group, offset, max, tag = '*' }: { group: string; offset: number; max: number; tag?: string },
    signal: AbortSignal,
  ): Promise<{ records: LogRecord[]; next: number }> {
    const what = { consumerGroup: group, queueOffset: offset, maxMsgNums: Math.min(max, MAX_FETCH), subscription: tag };
    const how = { sysFlag: 4, commitOffset: 0, suspendTimeoutMillis: 0, subVersion: 0, expressionType: 'TAG' };
    const empty = [REPLY.atEnd, REPLY.noMatch, REPLY.moved];
    const reply = await this.#ask(master.address, REQUEST.pull, { ...queue, ...what, ...how }, signal, empty);
    const next = Number(reply.extFields?.nextBeginOffset);
    return { records: readRecords(reply.body), next: next > offset ? next : Number.POSITIVE_INFINITY };
  }

  /** A long poll, as the proxy makes it. The reply's body has the records. */
  pop(master: Master, fields: Fields, signal: AbortSignal): Promise<Reply> {
    return this.#ask(master.address, REQUEST.pop, fields, signal, [REPLY.atEnd, REPLY.pollEnded]);
  }

  async ackBatch(master: Master, acks: readonly object[], signal: AbortSignal): Promise<void> {
    await this.#ask(
      master.address,
      REQUEST.ackBatch,
      {},
      signal,
      [],
      JSON.stringify({ brokerName: master.name, acks }),
    );
  }

  close(): void {
    this.#closed = true;
    for (const socket of this.#sockets.values()) socket.close();
  }

  async #askNames(code: number, fields: Fields, signal: AbortSignal): Promise<Reply> {
    const why = 'Provisioning, counting and reading dead letters need the name server';
    let failure = new RedeliverError('INVALID_URL', `${why}. Add ?namesrv=host:9876 to the RocketMQ URL.`);
    for (const address of this.#config.nameServers) {
      try {
        return await this.#ask(address, code, fields, signal, [REPLY.noTopic]);
      } catch (thrown) {
        if (!hasCode(thrown, 'BROKER_UNREACHABLE')) throw thrown;
        failure = thrown;
      }
    }
    throw failure;
  }

  #socketTo(address: Address): Remoting {
    if (this.#closed) throw brokerClosed('rocketmq');
    const name = showAddress(address);
    const known = this.#sockets.get(name);
    if (known && !known.closed) return known;
    const socket = new Remoting(this.#config, address);
    this.#sockets.set(name, socket);
    return socket;
  }

  async #ask(address: Address, code: number, fields: Fields, signal: AbortSignal, expected: number[] = [], body = '') {
    signal.throwIfAborted();
    const name = showAddress(address);
    let reply!: Reply;
    // A broker turns away, without doing them, requests that have queued for long, as when many subscriptions are provisioned.
    await pollUntil(async () => {
      reply = await this.#socketTo(address).request(code, fields, Buffer.from(body), signal);
      return reply.code !== REPLY.busy;
    }, signal);
    if (reply.code === 0 || expected.includes(reply.code)) return reply;
    const cause = new Error(`${reply.code}: ${reply.remark}`);
    if (reply.code === REPLY.denied) throw accessDenied(`RocketMQ at ${name}`, cause);
    throw new RedeliverError('BROKER_ERROR', `RocketMQ at ${name} failed request ${code} (${cause.message}).`, {
      cause,
    });
  }
}
