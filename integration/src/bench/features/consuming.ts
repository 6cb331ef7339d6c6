// Each of these consumes a backlog with one feature on, so its row compares with the plain one.
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import {
  type ConsumeOptions,
  consume,
  type Message,
  type NewMessage,
  publish,
  RetryableError,
  type Subscription,
} from '@redeliver/core';
import { Consume, RedeliverModule } from '@redeliver/nestjs';
import { instrument } from '@redeliver/otel';
import { z } from 'zod';
import { slices } from '../by-hand.ts';
import { bodiesOf, CONCURRENCY } from '../workloads.ts';
import { type Survey, subscribe } from './survey.ts';

type Options = ConsumeOptions<unknown> & { handle(message: Message<unknown>): void };
type Stop = () => Promise<unknown>;

interface Feature {
  readonly message?: Partial<NewMessage>;
  start(survey: Survey, options: Options): Promise<Stop>;
}

async function start({ broker }: Survey, options: ConsumeOptions<unknown>): Promise<Stop> {
  const consumer = await consume(broker, options);
  return () => consumer.stop();
}

const using = (more: (options: Options) => Partial<ConsumeOptions<unknown>>): Feature => ({
  start: (survey, options) => start(survey, { ...options, ...more(options) }),
});

const numberOf = (message: Message<unknown>): number => Number(message.headers.n);
const BY = {
  '10 values': (message: Message<unknown>) => numberOf(message) % 10,
  // As with tenants: a few are busy, and most are rare.
  'a value for every other message': (message: Message<unknown>) => (numberOf(message) % 2 ? numberOf(message) : 0),
};

/** A value has a breaker only once it has failed. The window is too long for any to open. */
const breakerBy = (by: (typeof BY)[keyof typeof BY]): Feature =>
  using(({ handle }) => ({
    breaker: { by, window: 1000, threshold: 1 },
    policy: { maxDelay: '1s', rules: [{ when: RetryableError, action: 'discard' }] },
    handle(message) {
      handle(message);
      if (numberOf(message) % 3 === 0) throw new RetryableError('down');
    },
  }));

const line = z.object({ sku: z.string(), title: z.string(), quantity: z.int(), cents: z.int() });
const order = z.object({ round: z.int(), n: z.int(), lines: z.array(line) });

class NoExport extends MetricReader {
  async onShutdown(): Promise<void> {}
  async onForceFlush(): Promise<void> {}
}

async function withTelemetry(survey: Survey, options: Options): Promise<Stop> {
  const meterProvider = new MeterProvider({ readers: [new NoExport()] });
  const remove = instrument(survey.broker, { tracerProvider: new NodeTracerProvider(), meterProvider });
  const stop = await start(survey, options);
  return () => {
    remove();
    return stop();
  };
}

async function inNest({ broker }: Survey, { handle, ...options }: Options): Promise<Stop> {
  class Billing {
    charge(message: Message<unknown>): void {
      handle(message);
    }
  }
  class App {}
  const { prototype } = Billing;
  Consume(options)(prototype, 'charge', { value: prototype.charge });
  Module({ imports: [RedeliverModule.forRoot({ broker })], providers: [Billing] })(App);
  const app = await NestFactory.createApplicationContext(App, { logger: false });
  return () => app.close();
}

const FEATURES: Record<string, Feature> = {
  'no feature': { start },
  ...Object.fromEntries(
    Object.entries(BY).flatMap(([values, by]) => [
      [`\`breaker.by\`, ${values}, a third failing`, breakerBy(by)],
      [`\`rateLimit.by\`, ${values}`, using(() => ({ rateLimit: { limit: 1e9, per: '1s', by } }))],
    ]),
  ),
  'three middleware': using(() => ({
    use: Array(3).fill((_message: unknown, _context: unknown, next: () => unknown) => next()),
  })),
  'a zod schema': using(() => ({ schema: order })),
  '`handleBatch`': using(({ handle }) => ({
    handle: undefined,
    batchSize: 100,
    handleBatch: (all) => all.forEach(handle),
  })),
  OpenTelemetry: { start: withTelemetry },
  'published with a delay of 1 s': { message: { delay: '1s' }, start },
  // Last, since the application closes the broker.
  NestJS: { start: inNest },
};

export async function consuming(survey: Survey): Promise<void> {
  const { broker, count, time } = survey;
  const bodies = bodiesOf(0, count, 200);
  const features = Object.entries(FEATURES);
  // One for each, since a stop can take seconds, and the next feature does not wait for that.
  const subscriptions = await Promise.all(features.map(() => subscribe(survey)));
  for (const [index, [label, feature]] of features.entries()) {
    const subscription = subscriptions[index] as Subscription;
    const messages = bodies.map((body, n) => ({ body, headers: { n: String(n) }, ...feature.message }));
    for (const slice of slices(messages, 5000)) await publish(broker, subscription.source, slice);
    const stop = await time(`Start and consume: ${label}`, async () => {
      let left = count;
      let finish = (): void => {};
      const finished = new Promise<void>((resolve) => (finish = resolve));
      const handle = (): void => void (--left === 0 && finish());
      const stop = await feature.start(survey, { ...subscription, concurrency: CONCURRENCY, handle });
      await finished;
      return stop;
    });
    // Closing the broker waits for it.
    void stop();
  }
}
