import { type Context, propagation, ROOT_CONTEXT, type TextMapGetter } from '@opentelemetry/api';
import type { Headers } from '@redeliver/core';

const textHeaders: TextMapGetter<Headers> = {
  keys: Object.keys,
  get: (headers, name) => (typeof headers[name] === 'string' ? headers[name] : undefined),
};

/** The context in which a message was published. Its headers survive every hop, so each hop finds the same one. */
export function contextOf(headers: Headers): Context {
  return propagation.extract(ROOT_CONTEXT, headers, textHeaders);
}

export function headersOf(context: Context): Headers {
  const headers: Record<string, string> = {};
  propagation.inject(context, headers);
  return headers;
}
