import { RedeliverError } from '@redeliver/core/driver';
import {
  type BrokerOptionsShape,
  checkKeys,
  invalid,
  missingUrl,
  oneOf,
  readBrokerOptions,
} from '@redeliver/core/internal';
import type { Client, ClientConfig, ConsumerConfig, ProducerConfig } from 'pulsar-client';

const CONFIG_KEYS = [
  'authentication',
  'concurrentLookupRequest',
  'connectionTimeoutMs',
  'ioThreads',
  'listenerName',
  'log',
  'logLevel',
  'messageListenerThreads',
  'operationTimeoutSeconds',
  'statsIntervalInSeconds',
  'tlsAllowInsecureConnection',
  'tlsCertificateFilePath',
  'tlsPrivateKeyFilePath',
  'tlsTrustCertsFilePath',
  'tlsValidateHostname',
] as const;
// The settings that are left out could lose or reorder messages, or abort the process.
const PRODUCER_KEYS = [
  'compressionType',
  'cryptoKeyReader',
  'encryptionKey',
  'encryptionKeys',
  'hashingScheme',
  'properties',
  'publicKeyPath',
  'schema',
] as const;
const CONSUMER_KEYS = [
  'consumerName',
  'cryptoKeyReader',
  'privateKeyPath',
  'properties',
  'receiverQueueSize',
  'schema',
] as const;

export interface PulsarOptions {
  /** `pulsar://host:6650` or `pulsar+ssl://host:6651`. It may carry `admin`, `token` and `mode` as parameters. */
  readonly url?: string;
  /** In place of `url`, `token` and `config`: a client of yours, which `close` leaves open. */
  readonly client?: Client;
  /** The admin API: `http://host:8080`, or `http://a:8080,b:8080`. Publishing and consuming work without it; nothing else does. */
  readonly admin?: string;
  /** For both the client and the admin API. */
  readonly token?: string;
  /** Headers for each request to the admin API, for credentials that `config.authentication` or `client` holds. */
  readonly adminHeaders?: () => Record<string, string> | Promise<Record<string, string>>;
  /** `'native'` retries with nacks and dead-letters through the client's `deadLetterPolicy`. Default `'default'`. */
  readonly mode?: 'default' | 'native';
  /** For `new Pulsar.Client()`. Its TLS files serve the admin API too. */
  readonly config?: Pick<ClientConfig, (typeof CONFIG_KEYS)[number]>;
  /** For every producer of messages, retries and dead letters. */
  readonly producer?: Pick<ProducerConfig, (typeof PRODUCER_KEYS)[number]>;
  /** For every consumer of messages, retries and dead letters. */
  readonly consumer?: Pick<ConsumerConfig, (typeof CONSUMER_KEYS)[number]>;
}

export interface Settings extends Omit<PulsarOptions, 'url' | 'mode' | 'admin'> {
  /** The admin API's addresses, any of which will do. Empty if none was given. */
  readonly admin: readonly string[];
  readonly scheme: string;
  /** Each `host` or `host:port`. None when the client is the user's. */
  readonly hosts: readonly string[];
  readonly basic: { readonly username: string; readonly password: string } | undefined;
  readonly native: boolean;
}

const SHAPE: BrokerOptionsShape<PulsarOptions> = {
  factory: 'pulsar()',
  schemes: ['pulsar', 'pulsar+ssl'],
  params: ['admin', 'token', 'mode'],
  example: 'pulsar://localhost:6650?admin=http://localhost:8080',
  options: {
    client: 'object',
    admin: 'any',
    token: 'string',
    adminHeaders: 'function',
    mode: 'string',
    config: 'object',
    producer: 'object',
    consumer: 'object',
  },
};

export function toSettings(given: string | PulsarOptions): Settings {
  const { options, url } = readBrokerOptions(given, SHAPE);
  checkKeys('config', options.config ?? {}, CONFIG_KEYS);
  checkKeys('producer', options.producer ?? {}, PRODUCER_KEYS);
  checkKeys('consumer', options.consumer ?? {}, CONSUMER_KEYS);
  if (options.client && (url || options.config)) {
    throw new RedeliverError('INVALID_OPTION', 'pulsar() got a client and also a url or config. Pass only one.');
  }
  if (options.client && typeof options.client.subscribe !== 'function') {
    invalid('client', 'a Pulsar.Client', typeof options.client);
  }
  if (!options.client && !url) missingUrl(SHAPE);
  if (url?.hosts.some((host) => host.startsWith('['))) {
    const message =
      'The broker URL has an IPv6 address, which pulsar-client cannot read. Use a host name that resolves to it.';
    throw new RedeliverError('INVALID_URL', message);
  }

  return {
    ...options,
    scheme: url?.scheme ?? 'pulsar',
    hosts: url?.hosts ?? [],
    admin: toAdminUrls(options.admin),
    // A token that was read from a file ends in a newline.
    token: options.token?.trim(),
    basic: url?.username ? { username: url.username, password: url.password ?? '' } : undefined,
    native: oneOf('mode', options.mode ?? 'default', ['default', 'native']) === 'native',
  };
}

/** Pulsar's own form for several hosts is `http://a:8080,b:8080/path`. */
function toAdminUrls(text: string | undefined): string[] {
  if (text === undefined) return [];
  const [, scheme, hosts = '', path = ''] = /^(https?):\/\/([^/?#@]+)(\/[^?#@]*)?$/i.exec(String(text).trim()) ?? [];
  const urls = hosts.split(',').map((host) => `${scheme}://${host.trim()}${path.replace(/\/$/, '')}`);
  if (scheme && urls.every((url) => URL.canParse(url) && !/:\/\/\//.test(url)))
    return urls.map((url) => url.replace(scheme, scheme.toLowerCase()));
  const message = 'The admin URL should look like http://localhost:8080 or http://a:8080,b:8080, without credentials.';
  throw new RedeliverError('INVALID_URL', message);
}
