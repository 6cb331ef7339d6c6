import type { Broker } from './broker.ts';
import { RedeliverError } from './errors.ts';
import { invalid, refuseExtra } from './options.ts';
import { schemeOf } from './url.ts';

/** A driver's function, such as `kafka`, with the schemes of the URLs that it takes. */
export interface BrokerFactory {
  (url: string): Broker;
  readonly schemes: readonly string[];
}

const isFactory = (value: unknown): boolean =>
  typeof value === 'function' && Array.isArray((value as BrokerFactory).schemes);

/**
 * The broker that a URL names: `connect(process.env.BROKER_URL, [sqs, kafka, memory])`. The URL's scheme picks one of the
 * drivers. Like every broker, it connects on first use.
 */
export function connect(url: string | undefined, drivers: readonly BrokerFactory[], ...extra: never[]): Broker {
  refuseExtra('connect()', extra, 'Put options in the URL, or call the driver itself with them.');
  if (!Array.isArray(drivers) || drivers.length === 0 || !drivers.every(isFactory)) {
    invalid('The drivers of connect()', 'a list of functions, such as [sqs, kafka]', drivers);
  }
  const scheme = typeof url === 'string' ? schemeOf(url) : undefined;
  const driver = drivers.find(({ schemes }) => schemes.includes(scheme));
  if (driver) return driver((url as string).trim());

  // The URL is not quoted, since it may hold a password.
  const problem = scheme ? `has the scheme "${scheme}"` : url ? 'has no scheme' : 'is missing';
  const known = drivers.flatMap(({ schemes }) => schemes).join('://, ');
  const fix = `Start it with one of ${known}://${scheme ? `, or give connect() the driver for "${scheme}"` : ''}.`;
  throw new RedeliverError('INVALID_URL', `The broker URL ${problem}. ${fix}`);
}
