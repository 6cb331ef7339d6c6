import type { SQSClient, SQSClientConfig } from '@aws-sdk/client-sqs';
import { RedeliverError } from '@redeliver/core/driver';
import { checkKeys, type Duration, invalid, oneOf, parseBrokerUrl, toMs } from '@redeliver/core/internal';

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

const CONNECTING = ['url', 'region', 'endpoint', 'credentials', 'clientConfig'] as const;

export function settingsOf(given: string | SqsOptions): Settings {
  const options = typeof given === 'string' ? { url: given } : given;
  checkKeys('sqs()', options, [...CONNECTING, 'client', 'mode', 'longPoll']);
  if (options.client !== undefined) checkClient(options);
  const url = options.url === undefined ? {} : readUrl(options.url);

  const region = options.region ?? url.region ?? options.clientConfig?.region;
  const endpoint = options.endpoint ?? url.endpoint ?? options.clientConfig?.endpoint;
  const credentials = options.credentials ?? url.credentials ?? options.clientConfig?.credentials;
  if (typeof region === 'string' && !/^[a-z][a-z0-9-]*$/.test(region)) {
    invalid('The region', `a name such as 'eu-west-1' (an address goes in "endpoint")`, region);
  }
  if (typeof endpoint === 'string' && !(/^https?:\/\/[^@]+$/.test(endpoint) && URL.canParse(endpoint))) {
    const message = 'The endpoint must be an address without credentials, such as http://localhost:9324.';
    throw new RedeliverError('INVALID_URL', message);
  }

  const longPoll = options.longPoll ?? url.longPoll ?? '4s';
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
    native: oneOf('mode', options.mode ?? url.mode ?? 'copy', ['copy', 'native']) === 'native',
    longPollSeconds,
    secrets: [fixed?.secretAccessKey, fixed?.sessionToken].filter((secret) => secret !== undefined),
  };
}

function checkClient(options: SqsOptions): void {
  if (typeof options.client?.send !== 'function') invalid('client', 'an SQSClient', typeof options.client);
  const unused = CONNECTING.find((name) => options[name] !== undefined);
  if (unused) throw new RedeliverError('INVALID_OPTION', `"${unused}" has no effect beside "client". Remove one.`);
}

function readUrl(text: string): Omit<SqsOptions, 'mode'> & { readonly mode?: string } {
  const example = 'sqs://eu-west-1 or sqs://key:secret@us-east-1?endpoint=http://localhost:9324';
  if (typeof text !== 'string') invalid('url', `text such as ${example}`, typeof text);
  const url = parseBrokerUrl(text, { schemes: ['sqs'], params: ['endpoint', 'mode', 'longPoll'], example });
  const { username: accessKeyId, password: secretAccessKey } = url;
  if (url.path || url.hosts.length > 1 || !accessKeyId !== !secretAccessKey) {
    const message = `The broker URL takes one region, no path, and a key only with its secret. It should look like ${example}.`;
    throw new RedeliverError('INVALID_URL', message);
  }
  const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined;
  return { ...url.params, region: url.hosts[0], credentials };
}
