import { RedeliverError } from '@redeliver/core/driver';
import { checkKeys, invalid, oneOf, parseBrokerUrl } from '@redeliver/core/internal';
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
  /** The HTTP address of the admin API. Publishing and consuming work without it; nothing else does. */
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

export interface Settings extends Omit<PulsarOptions, 'url' | 'mode'> {
  /** Without credentials. Empty when the client is the user's. */
  readonly serviceUrl: string;
  readonly basic: { readonly username: string; readonly password: string } | undefined;
  readonly native: boolean;
}

const OPTION_KEYS = ['url', 'client', 'admin', 'token', 'adminHeaders', 'mode', 'config', 'producer', 'consumer'];
const URL_SHAPE = {
  schemes: ['pulsar', 'pulsar+ssl'],
  params: ['admin', 'token', 'mode'],
  example: 'pulsar://localhost:6650?admin=http://localhost:8080',
};

export function toSettings(input: string | PulsarOptions): Settings {
  const options = typeof input === 'string' ? { url: input } : input;
  checkKeys('pulsar()', options, OPTION_KEYS);
  checkKeys('config', options.config ?? {}, CONFIG_KEYS);
  checkKeys('producer', options.producer ?? {}, PRODUCER_KEYS);
  checkKeys('consumer', options.consumer ?? {}, CONSUMER_KEYS);
  if (options.client && (options.url !== undefined || options.config)) {
    throw new RedeliverError('INVALID_OPTION', 'pulsar() got a client and also a url or config. Pass only one.');
  }
  // Types are quoted in place of values that may be secret.
  if (options.client && typeof options.client.subscribe !== 'function') {
    invalid('client', 'a Pulsar.Client', typeof options.client);
  }
  if (!options.client && typeof options.url !== 'string') {
    invalid('url', `text such as ${URL_SHAPE.example}`, typeof options.url);
  }
  if (options.adminHeaders && typeof options.adminHeaders !== 'function') {
    invalid('adminHeaders', 'a function', typeof options.adminHeaders);
  }
  const url = options.url === undefined ? undefined : parseBrokerUrl(options.url, URL_SHAPE);
  const token = options.token ?? url?.params.token;
  if (token !== undefined && typeof token !== 'string') invalid('token', 'text', typeof token);

  return {
    ...options,
    serviceUrl: url ? `${url.scheme}://${url.hosts.join(',')}` : '',
    admin: toAdminUrl(options.admin ?? url?.params.admin),
    // A token that was read from a file ends in a newline.
    token: token?.trim(),
    basic: url?.username ? { username: url.username, password: url.password ?? '' } : undefined,
    native: oneOf('mode', options.mode ?? url?.params.mode ?? 'default', ['default', 'native']) === 'native',
  };
}

function toAdminUrl(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) {
    return url.origin + url.pathname.replace(/\/$/, '');
  }
  throw new RedeliverError('INVALID_URL', 'The admin URL should look like http://localhost:8080, without credentials.');
}
