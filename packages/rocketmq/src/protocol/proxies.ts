import { isIPv4, isIPv6 } from 'node:net';
import { brokerClosed, hasCode } from '@redeliver/core/internal';
import type { Config } from '../options.ts';
import { Connection } from './connection.ts';
import { methods, model, requests } from './stubs.ts';

export type TopicType = 'NORMAL' | 'FIFO' | 'DELAY' | 'TRANSACTION';
const TOPIC_TYPES: readonly TopicType[] = ['NORMAL', 'FIFO', 'DELAY', 'TRANSACTION'];

export interface TopicInfo {
  /** The kinds of message that it takes. None for a topic from before 5.0. */
  readonly types: readonly TopicType[];
  /** The names of the brokers that can be read. */
  readonly brokers: readonly string[];
  readonly writable: boolean;
  /** Whether each broker has a proxy of its own, as in LOCAL mode, so that no one proxy reaches them all. */
  readonly scattered: boolean;
}

/** All gRPC goes to one of the URL's proxies at a time, never to an address that a proxy advertises. */
export class Proxies {
  readonly #config: Config;
  readonly #calls = new Set<{ cancel(): void }>();
  #connection: Connection | undefined;
  #turn: number;
  #closed = false;

  constructor(config: Config) {
    this.#config = config;
    this.#turn = Math.floor(Math.random() * config.proxies.length);
  }

  /** After a failure, a new channel to the next proxy. */
  connect(): Connection {
    if (this.#closed) throw brokerClosed('rocketmq');
    if (this.#connection && !this.#connection.dead) return this.#connection;
    const { proxies } = this.#config;
    this.#connection = new Connection(this.#config, proxies[this.#turn++ % proxies.length] ?? proxies[0], this.#calls);
    return this.#connection;
  }

  /** Every operation starts here, so this is where a proxy that is down gets passed over. */
  async describe(topic: string, signal: AbortSignal, spare = this.#config.proxies.length - 1): Promise<TopicInfo> {
    try {
      return await describe(this.connect(), topic, signal);
    } catch (thrown) {
      if (spare > 0 && hasCode(thrown, 'BROKER_UNREACHABLE')) return this.describe(topic, signal, spare - 1);
      throw thrown;
    }
  }

  /** `undefined` if there is no such topic. */
  find(topic: string, signal: AbortSignal): Promise<TopicInfo | undefined> {
    return this.describe(topic, signal).catch((thrown) => {
      if (!hasCode(thrown, 'NOT_PROVISIONED')) throw thrown;
      return undefined;
    });
  }

  close(): void {
    this.#closed = true;
    for (const call of this.#calls) call.cancel();
    this.#connection?.retire();
  }
}

async function describe(connection: Connection, topic: string, signal: AbortSignal): Promise<TopicInfo> {
  const { host, port } = connection.address;
  const { IPV4, IPV6, DOMAIN_NAME } = model.AddressScheme;
  const endpoints = new model.Endpoints()
    .setScheme(isIPv4(host) ? IPV4 : isIPv6(host) ? IPV6 : DOMAIN_NAME)
    .setAddressesList([new model.Address().setHost(host).setPort(port)]);
  const request = new requests.QueryRouteRequest().setTopic(connection.resource(topic)).setEndpoints(endpoints);
  const reply = await connection.call(methods.queryRoute, request, signal);
  connection.check(reply.getStatus(), topic);

  const queues = reply.toObject().messageQueuesList;
  const { READ, WRITE, READ_WRITE } = model.Permission;
  const allowing = (use: model.Permission) => queues.filter(({ permission }) => [use, READ_WRITE].includes(permission));
  const masters = queues.filter(({ broker }) => broker?.id === 0);
  return {
    types: TOPIC_TYPES.filter((type) => queues[0]?.acceptMessageTypesList.includes(model.MessageType[type])),
    brokers: [...new Set(allowing(READ).map(({ broker }) => broker?.name ?? ''))],
    writable: allowing(WRITE).length > 0,
    scattered: new Set(masters.map(({ broker }) => JSON.stringify(broker?.endpoints))).size > 1,
  };
}
