import {
  type Attributes,
  context,
  type Meter,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';
import type { Broker, ErrorInfo, RedeliverError } from '@redeliver/core';
import type { Observer } from '@redeliver/core/internal';
import { destination, operation, spanDestination } from './attributes.ts';
import { contextOf, headersOf, withContext } from './propagation.ts';

const SECONDS = {
  unit: 's',
  advice: { explicitBucketBoundaries: [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10] },
};
const MESSAGES = { unit: '{message}' };

/** Returns the attributes that the failure adds to metrics. */
function markFailed(span: Span, type: string, { name, message, stack }: ErrorInfo): Attributes {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR, message });
  span.recordException({ name, message, stack });
  return { 'error.type': type };
}

const secondsSince = (startedAt: number): number => (performance.now() - startedAt) / 1000;

export function createObserver(broker: Broker, tracer: Tracer, meter: Meter): Observer {
  const sent = meter.createCounter('messaging.client.sent.messages', MESSAGES);
  const consumed = meter.createCounter('messaging.client.consumed.messages', MESSAGES);
  const moves = meter.createCounter('redeliver.moves', {
    ...MESSAGES,
    description: 'Retries, dead letters, discards and redrives',
  });
  const sendDuration = meter.createHistogram('messaging.client.operation.duration', SECONDS);
  const processDuration = meter.createHistogram('messaging.process.duration', SECONDS);

  return {
    async publish(source, messages, send) {
      const attributes = { ...destination(broker, { source }), ...operation('send', 'send') };
      const batch = messages.length > 1 ? { 'messaging.batch.message_count': messages.length } : {};
      const span = tracer.startSpan(`send ${source}`, {
        kind: SpanKind.PRODUCER,
        attributes: { ...attributes, ...spanDestination(broker, { source }, messages), ...batch },
      });
      const traced = headersOf(trace.setSpan(context.active(), span));
      const startedAt = performance.now();
      try {
        await send(messages.map((message) => ({ ...message, headers: withContext(message.headers, traced) })));
      } catch (error) {
        Object.assign(attributes, markFailed(span, (error as RedeliverError).code, error as RedeliverError));
        throw error;
      } finally {
        span.end();
        sent.add(messages.length, attributes);
        sendDuration.record(secondsSince(startedAt), attributes);
      }
    },

    process(route, messages, start) {
      const attributes = { ...destination(broker, route), ...operation('process', 'process') };
      const contexts = messages.map((message) => contextOf(message.headers));
      const links = contexts.flatMap((each) => trace.getSpanContext(each) ?? []).map((each) => ({ context: each }));
      const only = messages.length === 1 ? messages[0] : undefined;
      // A batch belongs to no one trace, so it only has links.
      const parent = contextOf(only?.headers ?? {});
      const own = only
        ? { 'messaging.message.id': only.id, 'redeliver.attempt': only.attempt }
        : { 'messaging.batch.message_count': messages.length };
      const options = {
        kind: SpanKind.CONSUMER,
        links,
        attributes: { ...attributes, ...spanDestination(broker, route, messages), ...own },
      };
      const span = tracer.startSpan(`process ${route.source}`, options, parent);
      const startedAt = performance.now();
      consumed.add(messages.length, attributes);
      context.with(trace.setSpan(parent, span), start);
      return (error) => {
        const failed = error && markFailed(span, error.name, error);
        span.end();
        processDuration.record(secondsSince(startedAt), { ...attributes, ...failed });
      };
    },

    moved(route, content, move) {
      const { id, headers } = content;
      const reason = 'failure' in move ? { 'redeliver.reason': move.failure.reason } : {};
      const attributes = { ...destination(broker, route), ...operation(move.kind, 'settle'), ...reason };
      moves.add(1, attributes);
      const options = {
        kind: SpanKind.CLIENT,
        attributes: { ...attributes, ...spanDestination(broker, route, [content]), 'messaging.message.id': id },
      };
      tracer.startSpan(`${move.kind} ${route.source}`, options, contextOf(headers)).end();
    },
  };
}
