import { once } from 'node:events';
import { serveConsole } from '@redeliver/console';
import {
  type Broker,
  type Consumer,
  consume,
  DeadLetter,
  deadLetters,
  type ErrorInfo,
  exponential,
  type Message,
  NonRetryableError,
  provision,
  publish,
  type Reason,
  RetryableError,
  type Subscription,
  steps,
} from '@redeliver/core';

const MINUTE = 60_000;
/** Evenly spread over 0 to 1, and the same on every run. */
const spread = (n: number, salt = 0): number => ((n + 1) * Math.sqrt(2 + salt * 3)) % 1;
const allDay = (n: number): number => 560 * spread(n, 1);
const around = (minutesAgo: number, width: number) => (n: number) =>
  minutesAgo + width * (spread(n) + spread(n, 1) + spread(n, 3) - 1.5);

interface Incident {
  readonly count: number;
  readonly minutesAgo: (n: number) => number;
  readonly reason: Reason;
  readonly error: (order: string) => ErrorInfo;
}

const OUTAGE: Incident = {
  count: 584,
  minutesAgo: around(130, 50),
  reason: 'exhausted',
  error: (order) => ({
    name: 'GatewayError',
    code: 'ECONNREFUSED',
    message: `Could not charge ${order}: the payment gateway is unreachable`,
    causes: [{ name: 'Error', code: 'ECONNREFUSED', message: 'connect ECONNREFUSED 192.0.2.17:443' }],
  }),
};
const TIMEOUTS: Incident = {
  count: 171,
  minutesAgo: around(390, 35),
  reason: 'exhausted',
  error: () => ({ name: 'TimeoutError', message: 'The handler ran for more than 30s' }),
};
const DECLINES: Incident = {
  count: 138,
  minutesAgo: allDay,
  reason: 'non-retryable',
  error: (order) => ({ name: 'CardError', code: 'card_declined', message: `The card for ${order} was declined` }),
};
const BUG: Incident = {
  count: 64,
  minutesAgo: around(28, 18),
  reason: 'unclassified',
  error: () => ({ name: 'TypeError', message: "Cannot read properties of undefined (reading 'postcode')" }),
};
const BAD_CURRENCY: Incident = {
  count: 9,
  minutesAgo: (n) => allDay(n + 500),
  reason: 'undecodable',
  error: () => ({ name: 'UndecodableError', message: 'currency: expected one of EUR, GBP, USD' }),
};

function historyOf({ source, group }: Subscription, incidents: readonly Incident[]): DeadLetter[] {
  const failures = incidents
    .flatMap((incident) =>
      Array.from({ length: incident.count }, (_, n) => ({ incident, ago: incident.minutesAgo(n) })),
    )
    .sort((a, b) => b.ago - a.ago);
  return failures.map(({ incident, ago }, n) => {
    const order = `ord-${48_210 + n * 7}`;
    const body = JSON.stringify({
      order,
      total: Math.round(900 + 24_000 * spread(n)) / 100,
      currency: incident === BAD_CURRENCY ? 'euro' : ['EUR', 'GBP', 'USD'][n % 3],
      customer: `cus-${Math.round(1000 + 8000 * spread(n, 1))}`,
      items: [{ sku: `SKU-${100 + (n % 41)}`, quantity: 1 + (n % 3) }],
    });
    const error = incident.error(order);
    const stack = `${error.name}: ${error.message}\n    at submit (/srv/${group}/client.js:88:11)\n    at async handle (/srv/${group}/consumer.js:24:5)`;
    const failedAt = Math.round(Date.now() - ago * MINUTE);
    const { reason } = incident;
    const attempts = reason === 'exhausted' ? 5 : 1;
    const publishedAt = failedAt - (attempts > 1 ? 40_000 : 120);
    const headers = { tenant: n % 4 ? 'eu-store' : 'us-store', version: '3' };
    return new DeadLetter(
      { id: crypto.randomUUID(), key: order, body: Buffer.from(body), headers },
      { reason, attempts, error: { ...error, stack }, source, group, publishedAt, failedAt, redrives: 0 },
    );
  });
}

const PARCELS = Array.from({ length: 23 }, (_, n) => ({
  key: `parcel-${7100 + n}`,
  body: JSON.stringify({ parcel: 7100 + n }),
  headers: { carrier: 'busy' },
}));

/** The gateway is back, so a redrive succeeds unless the order itself is at fault. One carrier is still busy. */
function handle(message: Message): void {
  if (message.headers.carrier === 'busy') throw new RetryableError('The carrier asks us to slow down');
  if (message.json<{ currency: string }>().currency === 'euro') throw new NonRetryableError('Unknown currency "euro"');
}

/** Serves the console over a shop's bad day, with consumers running, until Ctrl-C. */
export async function showConsole(broker: Broker): Promise<void> {
  const name = (base: string): string => (broker.name === 'memory' ? base : `${base}-${Date.now()}`);
  const shop = [
    ['orders', 'billing', exponential({ initial: '1s', factor: 3 }), [OUTAGE, TIMEOUTS, DECLINES, BUG, BAD_CURRENCY]],
    ['parcels', 'shipping', steps('5s', '30s', '2m', '10m'), [BUG]],
    ['receipts', 'email', steps('10s', '1m'), []],
  ] as const;
  const subscriptions: (Subscription & { broker: Broker })[] = [];
  const consumers: Consumer[] = [];
  for (const [source, group, backoff, incidents] of shop) {
    const subscription = { source: name(source), group: name(group), policy: { attempts: 5, backoff } };
    await provision(broker, subscription);
    await deadLetters(broker, subscription).import(historyOf(subscription, incidents));
    consumers.push(await consume(broker, { ...subscription, handle }));
    if (source === 'parcels') await publish(broker, subscription.source, PARCELS);
    subscriptions.push({ ...subscription, broker });
  }
  await using running = await serveConsole({ subscriptions });
  console.log(`The console is at this link, on made-up orders. Ctrl-C stops it.\n\n  ${running.link}\n`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await Promise.all(consumers.map((consumer) => consumer.stop()));
}
