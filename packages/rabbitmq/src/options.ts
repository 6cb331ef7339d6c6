import type { ConnectionOptions } from 'node:tls';
import type { Server } from '@redeliver/core/driver';
import {
  type BrokerOptionsShape,
  type Duration,
  invalid,
  missingUrl,
  parseBrokerUrl,
  parseHost,
  readBrokerOptions,
  toInteger,
  toMs,
} from '@redeliver/core/internal';

export interface SocketOptions extends ConnectionOptions {
  /** For SASL mechanisms other than PLAIN, such as `{ mechanism: 'EXTERNAL', response: () => Buffer.from('') }`. */
  readonly credentials?: { mechanism: string; response(): Buffer; username?: string; password?: string };
  /** Shown in the management UI. */
  readonly clientProperties?: Record<string, unknown>;
  readonly noDelay?: boolean;
  readonly keepAlive?: boolean;
  /** In milliseconds. */
  readonly keepAliveDelay?: number;
}

export interface RabbitMqOptions {
  /** `amqp://` or `amqps://`, with one host or a cluster's several. It takes `heartbeat` (seconds), `channelMax` and `management`. */
  readonly url: string;
  /** In place of the URL's. Default `guest`. */
  readonly username?: string;
  /** In place of the URL's; an OAuth 2 token goes here too. Default `guest`. */
  readonly password?: string;
  /** Node's TLS options, and amqplib's socket options. */
  readonly socket?: SocketOptions;
  /** The management API, such as `http://localhost:15672`. With it, `doctor` also sees bindings and policies. */
  readonly management?: string;
  /** The server's `consumer_timeout`, which bounds handlers and ordered retries. Default `'30m'`. */
  readonly consumerTimeout?: Duration;
}

export interface Config {
  /** For error messages, without credentials. */
  readonly label: string;
  /** As amqplib's `connect` takes them. */
  readonly nodes: readonly { readonly hostname: string; readonly port?: number }[];
  readonly vhost: string;
  readonly socket: SocketOptions;
  readonly management: { readonly url: string; readonly authorization: string } | undefined;
  readonly consumerTimeoutMs: number;
  readonly secrets: readonly string[];
}

const SHAPE: BrokerOptionsShape<RabbitMqOptions> = {
  factory: 'rabbitmq()',
  schemes: ['amqp', 'amqps'],
  params: ['heartbeat', 'channelMax', 'management'],
  example: 'amqp://user:password@localhost:5672/vhost',
  options: { username: 'string', password: 'string', socket: 'object', management: 'string', consumerTimeout: 'any' },
};
const MANAGEMENT_URL = { schemes: ['http', 'https'], params: [], example: 'http://localhost:15672' };

export function readOptions(given: string | RabbitMqOptions): Config {
  const { options, url = missingUrl(SHAPE) } = readBrokerOptions(given, SHAPE);
  const { socket = {} } = options;
  if ('recovery' in socket) invalid('socket.recovery', 'left out, since Redeliver reconnects', socket.recovery);
  if (url.scheme === 'amqp' && (socket.ca ?? socket.cert ?? socket.pfx ?? socket.secureContext)) {
    invalid('With TLS options, the scheme of the URL', 'amqps', url.scheme, 'INVALID_URL');
  }
  const username = options.username ?? url.username ?? 'guest';
  const password = options.password ?? url.password ?? (username === 'guest' ? 'guest' : '');
  const vhost = url.path || '/';
  const { management: _, ...params } = url.params;
  const numbers = Object.entries(params).map(([name, text]) => [name, toInteger(name, Number(text), 0)]);
  const management = options.management === undefined ? undefined : parseBrokerUrl(options.management, MANAGEMENT_URL);
  const basic = Buffer.from(`${management?.username ?? username}:${management?.password ?? password}`).toString(
    'base64',
  );

  return {
    label: `RabbitMQ at ${url.hosts.join(',')}`,
    nodes: url.hosts.map((host) => {
      const { host: hostname, port } = parseHost(host) as Server;
      return {
        protocol: url.scheme,
        hostname,
        port,
        username,
        password,
        vhost: encodeURIComponent(vhost),
        ...Object.fromEntries(numbers),
      };
    }),
    vhost,
    socket,
    management: management && {
      url: `${management.scheme}://${management.hosts[0]}/${management.path}`.replace(/\/$/, ''),
      authorization: `Basic ${basic}`,
    },
    consumerTimeoutMs: toMs('consumerTimeout', options.consumerTimeout ?? '30m'),
    secrets: [
      password,
      url.password,
      management?.password,
      basic,
      socket.passphrase,
      socket.credentials?.password,
    ].filter((secret) => secret !== undefined),
  };
}
