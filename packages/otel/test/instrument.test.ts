import { context, propagation, trace } from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { consume, deadLetters, provision, publish, RetryableError } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { beforeEach, expect, it } from 'vitest';
import { instrument } from '../src/index.ts';

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

class Reader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}
}

const billing = { source: 'orders', group: 'billing', policy: { attempts: 2 } };

async function instrumented() {
  const broker = memory({ frozen: true });
  const reader = new Reader();
  const stop = instrument(broker, { gauges: [billing], meterProvider: new MeterProvider({ readers: [reader] }) });
  await provision(broker, billing);
  const collect = async () => {
    const { metrics } = (await reader.collect()).resourceMetrics.scopeMetrics[0];
    return Object.fromEntries(metrics.map(({ descriptor, dataPoints }) => [descriptor.name, dataPoints]));
  };
  return { broker, stop, collect };
}

it('carries one trace from the publish through each retry to the dead letter and the redrive', async () => {
  const { broker } = await instrumented();
  let broken = true;
  await using _ = await consume(broker, {
    ...billing,
    redact: ({ name }) => ({ name, message: 'redacted' }),
    async handle() {
      await Promise.resolve();
      trace.getTracer('app').startSpan('charge').end();
      if (broken) throw new RetryableError('card 4111');
    },
  });
  await publish(broker, 'orders', { id: 'o-1', body: '' });
  await broker.advance('1m');
  broken = false;
  await deadLetters(broker, billing).redrive();
  await broker.advance();

  const spans = exporter.getFinishedSpans();
  const named = (word) => spans.filter(({ name }) => name.startsWith(word));
  const words = ['send', 'process', 'charge', 'retry', 'dead-letter', 'redrive'];
  expect(words.map((word) => named(word).length)).toEqual([1, 3, 3, 1, 1, 1]);
  expect(new Set(spans.map((span) => span.spanContext().traceId)).size).toBe(1);
  expect(named('charge')[1].parentSpanContext.spanId).toBe(named('process')[1].spanContext().spanId);
  expect(named('process')[1].attributes).toEqual({
    'messaging.system': 'memory',
    'messaging.destination.name': 'orders',
    'messaging.consumer.group.name': 'billing',
    'messaging.operation.name': 'process',
    'messaging.operation.type': 'process',
    'messaging.message.id': 'o-1',
    'redeliver.attempt': 2,
    'error.type': 'RetryableError',
  });
  expect(
    JSON.stringify(spans.map(({ status, events }) => [status, events.map((event) => event.attributes)])),
  ).not.toContain('4111');
});

it('links a batch to the trace of each of its messages', async () => {
  const { broker } = await instrumented();
  await Promise.all(['a', 'b'].map((body) => publish(broker, 'orders', { body })));
  await using _ = await consume(broker, { ...billing, handleBatch() {} });
  await broker.advance();
  const [first, second, batch] = exporter.getFinishedSpans();
  expect(batch.links.map((link) => link.context.spanId)).toEqual(
    [first, second].map((span) => span.spanContext().spanId),
  );
});

it('counts messages, and gauges the dead letters and their age', async () => {
  const { broker, collect } = await instrumented();
  await using _ = await consume(broker, { ...billing, handle: (message) => message.json() });
  await publish(broker, 'orders', [{ body: '1' }, { body: '{' }]);
  await broker.advance('1h');
  const metrics = await collect();
  expect(metrics).toMatchObject({
    'messaging.client.sent.messages': [{ value: 2 }],
    'messaging.client.consumed.messages': [{ value: 2 }],
    'messaging.process.duration': [{ value: { count: 1 } }, { attributes: { 'error.type': 'UndecodableError' } }],
    'redeliver.moves': [{ value: 1, attributes: { 'redeliver.reason': 'undecodable' } }],
    'redeliver.dead_letters': [{ value: 1 }],
  });
  expect(metrics['redeliver.dead_letters.oldest_age'][0].value).toBeGreaterThanOrEqual(3600);
});

it('records a failed publish, and nothing once it is stopped', async () => {
  const { broker, stop } = await instrumented();
  await expect(publish(broker, 'nowhere', { body: '' })).rejects.toThrow('does not exist');
  stop();
  await publish(broker, 'orders', { body: '' });
  expect(exporter.getFinishedSpans().map((span) => span.attributes['error.type'])).toEqual(['NOT_PROVISIONED']);
});

it('refuses what it would ignore', async () => {
  await using broker = memory();
  expect(() => instrument(broker, {}, { gauges: [billing] })).toThrow('does not take');
  expect(() => instrument(broker, { gauges: billing })).toThrow('a list of subscriptions');
  expect(() => instrument(broker, { meterProvider: {} })).toThrow('a MeterProvider');
});

it("adds nothing of the publisher's context to a message that has its own", async () => {
  const { broker } = await instrumented();
  const headers = { traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01` };
  const seen = [];
  await using _ = await consume(broker, { ...billing, handle: (message) => void seen.push(message.headers) });
  const relaying = propagation.setBaggage(context.active(), propagation.createBaggage({ user: { value: 'relay' } }));
  await context.with(relaying, () => publish(broker, 'orders', { body: 'a', headers }));
  await broker.advance();
  expect(seen).toEqual([headers]);
});

it('stops only its own call, and leaves nothing on after a call that it refuses', async () => {
  const { broker, stop } = await instrumented();
  const stopSecond = instrument(broker);
  stop();
  await publish(broker, 'orders', { body: 'traced' });
  expect(exporter.getFinishedSpans()).toHaveLength(1);
  stopSecond();
  expect(() => instrument(broker, { gauges: [{ source: 'orders' }] })).toThrow(/group/);
  await publish(broker, 'orders', { body: 'not traced' });
  expect(exporter.getFinishedSpans()).toHaveLength(1);
});
