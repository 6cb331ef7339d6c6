// Redeliver alone, away from the settings that the comparison uses. Each case runs once, to find what is out of line.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Broker, type Consumer, consume, provision, publish, type Subscription } from '@redeliver/core';
import { slices, times } from './by-hand.ts';
import { connect } from './contender.ts';
import { uniqueName } from './race.ts';
import { figure } from './report.ts';
import { bodiesOf, CONCURRENCY, cpuUsSince, Ledger, percentile } from './workloads.ts';

interface Shape {
  readonly count: number;
  readonly bytes?: number;
  readonly concurrency?: number;
  /** With `ordering: 'key'`. */
  readonly keys?: number;
}

/** About a fifth of a second's worth. */
const UNIT: Record<string, number> = { sqs: 1000, rabbitmq: 4000, kafka: 20_000, rocketmq: 2000, pulsar: 8000 };
const SUBSCRIPTIONS = 50;
const IDLE_MS = 2000;
const PINGS = 100;

const shapesOf = (unit: number): Record<string, Shape> => ({
  'Warm-up': { count: 2 * unit },
  '1 KB, a second': { count: unit },
  'Ten times as many, a second': { count: 10 * unit },
  '100 B, a second': { count: 2 * unit, bytes: 100 },
  '256 KB, a second': { count: 200, bytes: 256 * 1024 },
  'Concurrency 1, a second': { count: unit, concurrency: 1 },
  'Concurrency 1,000, a second': { count: 2 * unit, concurrency: 1000 },
  'Ordered, 200 keys, a second': { count: Math.ceil(unit / 2), keys: 200 },
});

async function timed(task: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await task();
  return performance.now() - startedAt;
}

async function provisioned(broker: Broker, more?: Partial<Subscription>): Promise<Subscription> {
  const suffix = more?.ordering && broker.name === 'sqs' ? '.fifo' : '';
  const subscription = { source: uniqueName() + suffix, group: uniqueName(), ...more };
  await provision(broker, subscription);
  return subscription;
}

async function throughput(broker: Broker, subscription: Subscription, shape: Shape): Promise<number> {
  const { count, bytes, concurrency = CONCURRENCY, keys } = shape;
  const messages = bodiesOf(0, count, bytes).map((body, n) => ({ body, key: keys ? `key-${n % keys}` : undefined }));
  for (const slice of slices(messages, 5000)) await publish(broker, subscription.source, slice);
  const ledger = new Ledger('noop', 0, count, true);
  const consumer = await consume(broker, {
    ...subscription,
    concurrency,
    handle: (each) => ledger.handle(each.text()),
  });
  consumer.on('handled', () => ledger.acked());
  await ledger.finished;
  void consumer.stop();
  if (ledger.fault) throw new Error(ledger.fault);
  return ledger.rate;
}

/** The share of one core, in percent, once the start is over. */
async function idleCpu(): Promise<number> {
  await sleep(IDLE_MS / 4);
  const before = process.cpuUsage();
  await sleep(IDLE_MS);
  return cpuUsSince(before) / IDLE_MS / 10;
}

async function oneAtATime(broker: Broker, subscription: Subscription, note: Note): Promise<void> {
  let arrived = (): void => {};
  let consumer: Consumer | undefined;
  const start = async (): Promise<void> => {
    consumer = await consume(broker, { ...subscription, handle: () => arrived() });
  };
  const ping = () =>
    new Promise<void>((resolve, reject) => {
      arrived = resolve;
      publish(broker, subscription.source, { body: '{}' }).catch(reject);
    });
  note('Start, ms', await timed(start));
  const delays = [];
  while (delays.length < PINGS) delays.push(await timed(ping));
  note('Publish to handler, median ms', percentile(delays, 0.5), 1);
  note('Idle, % of a core', await idleCpu(), 1);
  note('Stop when idle, ms', await timed(async () => consumer?.stop()));
}

async function many(broker: Broker, note: Note): Promise<void> {
  // With one wait queue each, since making hundreds of them would take most of the time.
  const subscriptions: Subscription[] = [];
  while (subscriptions.length < SUBSCRIPTIONS) {
    subscriptions.push(...(await Promise.all(times(25, () => provisioned(broker, { policy: { maxDelay: '1s' } })))));
  }
  const start = () => Promise.all(subscriptions.map((each) => consume(broker, { ...each, handle() {} })));
  note(`${SUBSCRIPTIONS} subscriptions: start, ms`, await timed(start));
  note(`${SUBSCRIPTIONS} subscriptions: idle, % of a core`, await idleCpu(), 1);
}

/** Takes one figure of the table. */
export type Note = (label: string, value: number, digits?: number) => void;

export async function width(name: string, url: string, scale: number): Promise<Map<string, string>> {
  const figures = new Map<string, string>();
  const note: Note = (label, value, digits) => {
    figures.set(label, figure(value, digits));
    console.error(`${name}: ${label}: ${figures.get(label)}`);
  };
  await using broker = await connect(name, url);
  const shapes = Object.entries(shapesOf(Math.ceil((UNIT[name] as number) * scale)));
  const [lone, ...subscriptions] = await Promise.all([
    provisioned(broker),
    ...shapes.map(([, { keys }]) => provisioned(broker, keys ? { ordering: 'key' } : {})),
  ]);
  for (const [index, [label, shape]] of shapes.entries()) {
    const rate = await throughput(broker, subscriptions[index] as Subscription, shape);
    if (index > 0) note(label, rate);
  }
  await oneAtATime(broker, lone, note);
  await many(broker, note);
  const command = fileURLToPath(new URL('../../../packages/cli/bin/redeliver.js', import.meta.url));
  const plan = [command, 'plan', url, '--source', 'orders', '--group', 'billing'];
  note('`redeliver plan`, ms', await timed(() => promisify(execFile)(process.execPath, plan)));
  return figures;
}
