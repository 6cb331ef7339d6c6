import { RedeliverError } from '@redeliver/core/driver';
import {
  type BrokerOptionsShape,
  type BrokerUrl,
  invalid,
  oneOf,
  parseHost,
  readBrokerOptions,
  toInteger,
} from '@redeliver/core/internal';
import type { KafkaConfig, SASLOptions } from 'kafkajs';
import type { Address } from './protocol/internals.ts';

const CLIENT_OPTIONS = {
  ssl: 'any',
  sasl: 'any',
  clientId: 'string',
  socketFactory: 'function',
  connectionTimeout: 'number',
  requestTimeout: 'number',
  reauthenticationThreshold: 'number',
} as const;

type ClientOptions = Pick<KafkaConfig, keyof typeof CLIENT_OPTIONS>;

/** kafkajs's own options for connections, and how `provision` makes topics. They override what the URL says. */
export interface KafkaOptions extends ClientOptions {
  /** `kafka://host:port,host:port`, or `kafka+ssl://user:password@host:port?mechanism=scram-sha-512`. */
  readonly url?: string;
  /** Instead of `url`: each `host:port`, or a function that finds them. */
  readonly brokers?: KafkaConfig['brokers'];
  /** Of a source that `provision` creates. Default: the broker's `num.partitions`. */
  readonly partitions?: number;
  /** Of a source that `provision` creates, and the least for the group's topics, which follow it. Default: the broker's. */
  readonly replicationFactor?: number;
  /** Put before the names of the group's own topics, so that no pattern for the source matches them. Default: none. */
  readonly topicPrefix?: string;
  /**
   * A name that this process keeps through restarts and shares with no other, such as its pod's. After a crash its
   * consumers then resume at once. Default: on Linux they do so when restarted on the same host or in the same pod.
   */
  readonly instanceId?: string;
}

export interface Settings {
  seeds(): Promise<Address[]>;
  /** Unless a function gives them. */
  readonly firstSeed: Address | undefined;
  readonly client: ClientOptions & { readonly connectionTimeout: number; readonly requestTimeout: number };
  readonly partitions: number | undefined;
  readonly replicationFactor: number | undefined;
  readonly topicPrefix: string;
  readonly instanceId: string | undefined;
  readonly secrets: readonly string[];
}

const SHAPE: BrokerOptionsShape<KafkaOptions> = {
  factory: 'kafka()',
  example: 'kafka://localhost:9092',
  schemes: ['kafka', 'kafka+ssl'],
  params: ['mechanism', 'clientId', 'partitions', 'replicationFactor', 'topicPrefix', 'instanceId'],
  options: {
    brokers: 'any',
    partitions: 'number',
    replicationFactor: 'number',
    topicPrefix: 'string',
    instanceId: 'string',
    ...CLIENT_OPTIONS,
  },
};
const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

export function settingsOf(given: string | KafkaOptions): Settings {
  if ('client' in Object(given)) {
    const message =
      'kafka() takes no client, since kafkajs keeps its settings private. Pass its brokers, ssl and sasl.';
    throw new RedeliverError('UNKNOWN_OPTION', message);
  }
  const { options, url } = readBrokerOptions(given, SHAPE);
  const inUrl = url ? connectionIn(url) : {};
  const { brokers, partitions, replicationFactor, topicPrefix = '', instanceId, ...client } = { ...inUrl, ...options };
  if (!/^[\w.-]*$/.test(topicPrefix)) {
    invalid('topicPrefix', 'letters, digits, ".", "_" and "-"', topicPrefix);
  }
  if (instanceId === '') invalid('instanceId', 'a name', instanceId);
  return {
    firstSeed: typeof brokers === 'function' ? undefined : addressesOf(brokers)[0],
    seeds: async () => addressesOf(typeof brokers === 'function' ? await brokers() : brokers),
    client: {
      clientId: 'redeliver',
      ...client,
      connectionTimeout: toInteger('connectionTimeout', client.connectionTimeout ?? 10_000, 1),
      requestTimeout: toInteger('requestTimeout', client.requestTimeout ?? 30_000, 1),
    },
    partitions: partitions === undefined ? undefined : toInteger('partitions', partitions, 1),
    replicationFactor:
      replicationFactor === undefined ? undefined : toInteger('replicationFactor', replicationFactor, 1),
    topicPrefix,
    instanceId,
    secrets: [inUrl.sasl, client.sasl, client.ssl].flatMap(secretsIn),
  };
}

function connectionIn({ scheme, hosts, username, password, path, params }: BrokerUrl): KafkaOptions {
  if (path) invalid('The path of a Kafka URL', 'empty', path, 'INVALID_URL');
  const mechanism = oneOf('mechanism', params.mechanism?.toLowerCase() ?? 'plain', MECHANISMS);
  return {
    brokers: [...hosts],
    ssl: scheme === 'kafka+ssl',
    ...(username && { sasl: { mechanism, username, password: password ?? '' } as SASLOptions }),
  };
}

function addressesOf(brokers: unknown): Address[] {
  if (!Array.isArray(brokers) || brokers.length === 0) {
    invalid(
      'Without a url, brokers',
      `a list such as ['localhost:9092']`,
      Array.isArray(brokers) ? [] : typeof brokers,
    );
  }
  return brokers.map((broker, index) => {
    const { host, port = 9092 } = parseHost(broker) ?? {};
    // The value is not quoted: a URL passed by mistake may hold a password.
    if (!host) invalid(`brokers[${index}]`, 'host:port', 'something else');
    return { host, port };
  });
}

function secretsIn(options: unknown): string[] {
  const { password, secretAccessKey, sessionToken, passphrase, key } = Object(options);
  return [password, secretAccessKey, sessionToken, passphrase, key].filter((each) => typeof each === 'string' && each);
}
