import type { SQSClient, SQSClientConfig } from '@aws-sdk/client-sqs';
import { RedeliverError } from '@redeliver/core/driver';
import {
  type BrokerOptionsShape,
  type BrokerUrl,
  type Duration,
  invalid,
  oneOf,
  readBrokerOptions,
  toMs,
} from '@redeliver/core/internal';

export interface SqsOptions {
  /** `sqs://[key:secret@]region?endpoint=…&mode=…&longPoll=…`. The other options win over it. */
  readonly url?: string;
  /** Default: the AWS SDK's, from the environment or the profile. */
  readonly region?: string;
  /** For an emulator or a VPC endpoint. */
  readonly endpoint?: string;
  /** Default: the AWS SDK's chain of providers. */
  readonly credentials?: SQSClientConfig['credentials'];
  /** Anything else that `new SQSClient()` takes. */
  readonly clientConfig?: SQSClientConfig;
  /** A client of your own, in place of the five options above. `close()` leaves it open. */
  readonly client?: SQSClient;
  /** With `'native'` a consumer sends nothing, and only the queue's redrive policy dead-letters. Default `'copy'`. */
  readonly mode?: 'copy' | 'native';
  /** The longest poll of an idle consumer, from 1 s to 20 s. `stop()` waits for it. Default 4 s. */
  readonly longPoll?: Duration;
}

export interface Settings {
  readonly client: SQSClient | undefined;
  readonly config: SQSClientConfig;
  readonly native: boolean;
  readonly longPollSeconds: number;
  readonly secrets: readonly string[];
}

const SHAPE: BrokerOptionsShape<SqsOptions> = {
  factory: 'sqs()',
  example: 'sqs://eu-west-1 or sqs://key:secret@us-east-1?endpoint=http://localhost:9324',
  schemes: ['sqs'],
  params: ['endpoint', 'mode', 'longPoll'],
  options: {
    region: 'any',
    endpoint: 'any',
    credentials: 'any',
    clientConfig: 'object',
    client: 'object',
    mode: 'string',
    longPoll: 'any',
  },
};

export function settingsOf(given: string | SqsOptions): Settings {
  const { options, url } = readBrokerOptions(given, SHAPE);
  if (options.client) checkClient(given as SqsOptions);
  if (url) checkUrl(url);
  const inUrl: SqsOptions['credentials'] =
    url?.username && url.password ? { accessKeyId: url.username, secretAccessKey: url.password } : undefined;

  const region = options.region ?? url?.hosts[0] ?? options.clientConfig?.region;
  const endpoint = options.endpoint ?? options.clientConfig?.endpoint;
  const credentials = options.credentials ?? inUrl ?? options.clientConfig?.credentials;
  if (typeof region === 'string' && !/^[a-z][a-z0-9-]*$/.test(region)) {
    invalid('The region', `a name such as 'eu-west-1' (an address goes in "endpoint")`, region);
  }
  if (typeof endpoint === 'string' && !(/^https?:\/\/[^@]+$/.test(endpoint) && URL.canParse(endpoint))) {
    const message = 'The endpoint must be an address without credentials, such as http://localhost:9324.';
    throw new RedeliverError('INVALID_URL', message);
  }

  const longPoll = options.longPoll ?? '4s';
  const longPollSeconds = Math.floor(toMs('longPoll', longPoll) / 1000);
  if (longPollSeconds < 1 || longPollSeconds > 20) invalid('longPoll', 'from 1s to 20s', longPoll);

  const fixed = typeof credentials === 'object' ? credentials : undefined;
  if (
    credentials !== undefined &&
    typeof credentials !== 'function' &&
    !(fixed?.accessKeyId && fixed.secretAccessKey)
  ) {
    invalid('credentials', 'a provider, or an object with accessKeyId and secretAccessKey', typeof credentials);
  }
  return {
    client: options.client,
    config: { ...options.clientConfig, region, endpoint, credentials },
    native: oneOf('mode', options.mode ?? 'copy', ['copy', 'native']) === 'native',
    longPollSeconds,
    secrets: [fixed?.secretAccessKey, fixed?.sessionToken].filter((secret) => secret !== undefined),
  };
}

function checkClient(options: SqsOptions): void {
  if (typeof options.client?.send !== 'function') invalid('client', 'an SQSClient', typeof options.client);
  const unused = (['url', 'region', 'endpoint', 'credentials', 'clientConfig'] as const).find(
    (name) => options[name] !== undefined,
  );
  if (unused) throw new RedeliverError('INVALID_OPTION', `"${unused}" has no effect beside "client". Remove one.`);
}

function checkUrl({ hosts, path, username, password }: BrokerUrl): void {
  if (!path && hosts.length === 1 && !username === !password) return;
  const message = `The broker URL takes one region, no path, and a key only with its secret. It should look like ${SHAPE.example}.`;
  throw new RedeliverError('INVALID_URL', message);
}
