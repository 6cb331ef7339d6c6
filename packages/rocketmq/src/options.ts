import { type ConnectionOptions, createSecureContext, type SecureContextOptions } from 'node:tls';
import type { ChannelOptions } from '@grpc/grpc-js';
import { RedeliverError } from '@redeliver/core/driver';
import {
  type BrokerOptionsShape,
  checkKeys,
  invalid,
  missingUrl,
  parseHost,
  readBrokerOptions,
  toInteger,
} from '@redeliver/core/internal';

export interface Credentials {
  readonly accessKey: string;
  readonly accessSecret: string;
  readonly securityToken?: string | undefined;
}

export type Tls = SecureContextOptions & Pick<ConnectionOptions, 'rejectUnauthorized' | 'checkServerIdentity'>;

export interface RocketMqOptions {
  /** `rocketmq(+ssl)://accessKey:accessSecret@proxy:8081?namesrv=host:9876&namespace=…`. Commas separate hosts. */
  readonly url: string;
  /** In place of those in the URL. */
  readonly credentials?: Credentials;
  /** As for `node:tls`. It turns TLS on, as `rocketmq+ssl://` does, for the proxy, the name server and the brokers. */
  readonly tls?: Tls;
  /** Queues on each broker, in a source that `provision` creates. Default 4, or 16 with `ordering: 'key'`. */
  readonly queues?: number;
  /** Passed to `@grpc/grpc-js`. */
  readonly channelOptions?: ChannelOptions;
}

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface Config extends Omit<RocketMqOptions, 'url'> {
  readonly proxies: readonly [Address, ...Address[]];
  readonly nameServers: readonly Address[];
  readonly namespace: string;
  readonly brokers: readonly string[] | undefined;
}

const SHAPE: BrokerOptionsShape<RocketMqOptions> = {
  factory: 'rocketmq()',
  schemes: ['rocketmq', 'rocketmq+ssl'],
  params: ['namesrv', 'namespace', 'brokers'],
  example: 'rocketmq://localhost:8081?namesrv=localhost:9876',
  options: { credentials: 'object', tls: 'object', queues: 'number', channelOptions: 'object' },
};

const LIST_ITEM = /[^,;\s]+/g;

export function parseAddress(text: string, defaultPort?: number): Address {
  const { host, port = defaultPort } = parseHost(text) ?? {};
  return host && port ? { host, port } : invalid('A RocketMQ address', 'host:port', text, 'INVALID_URL');
}

export function showAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

function checkCredentials(credentials: Credentials): void {
  checkKeys('credentials', credentials, ['accessKey', 'accessSecret', 'securityToken']);
  const { accessKey, accessSecret, securityToken = 'none' } = credentials;
  const fitsHeader = (value: unknown): boolean => typeof value === 'string' && /^[!-~]+$/.test(value);
  if (fitsHeader(accessKey) && fitsHeader(securityToken) && typeof accessSecret === 'string' && accessSecret) return;
  const message = 'RocketMQ credentials need an accessKey (ASCII, without spaces) and an accessSecret.';
  throw new RedeliverError('INVALID_OPTION', `${message} In a URL: rocketmq://accessKey:accessSecret@host:port.`);
}

function checkTls(tls: Tls): void {
  try {
    createSecureContext(tls);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    throw new RedeliverError(
      'INVALID_OPTION',
      `tls cannot be used (${code}). Pass certificates and keys as PEM, not as paths.`,
    );
  }
}

export function readOptions(given: string | RocketMqOptions): Config {
  const { options, url = missingUrl(SHAPE) } = readBrokerOptions(given, SHAPE);
  const { scheme, hosts, username = '', password = '', path, params } = url;
  if (path) invalid('The path of a RocketMQ URL', 'empty (a namespace goes in ?namespace=)', path, 'INVALID_URL');
  const { namesrv = '', namespace = '' } = params;
  if (!/^[!-~]*$/.test(namespace)) invalid('namespace', 'ASCII without spaces', namespace, 'INVALID_URL');

  const inUrl = username || password ? { accessKey: username, accessSecret: password } : undefined;
  const credentials = options.credentials ?? inUrl;
  if (credentials) checkCredentials(credentials);
  if (options.tls) checkTls(options.tls);
  return {
    proxies: hosts.map((host) => parseAddress(host, 8081)) as [Address, ...Address[]],
    nameServers: (namesrv.match(LIST_ITEM) ?? []).map((host) => parseAddress(host, 9876)),
    namespace,
    brokers: params.brokers?.match(LIST_ITEM) ?? undefined,
    credentials,
    tls: options.tls ?? (scheme === 'rocketmq+ssl' ? {} : undefined),
    queues: options.queues === undefined ? undefined : toInteger('queues', options.queues, 1),
    channelOptions: options.channelOptions,
  };
}
