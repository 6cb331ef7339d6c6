import { type Context, propagation, ROOT_CONTEXT, type TextMapGetter, trace } from '@opentelemetry/api';
import type { Headers } from '@redeliver/core';

const textHeaders: TextMapGetter<Headers> = {
  keys: Object.keys,
  get: (headers, name) => (typeof headers[name] === 'string' ? headers[name] : undefined),
};

/** The context in which a message was published. Its headers survive every hop, so each hop finds the same one. */
export function contextOf(headers: Headers): Context {
  return propagation.extract(ROOT_CONTEXT, headers, textHeaders);
}

/** A message that has a trace context keeps it whole: another trace's `tracestate` or baggage must not join it. */
export function withContext(headers: Headers, context: Headers): Headers {
  const hasOwn = Object.keys(headers).length > 0 && trace.getSpanContext(contextOf(headers));
  return hasOwn ? headers : { ...context, ...headers };
}

export function headersOf(context: Context): Headers {
  const headers: Record<string, string> = {};
  propagation.inject(context, headers);
  return headers;
}
