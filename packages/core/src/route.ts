import type { StandardSchemaV1 } from '@standard-schema/spec';
import { textOf } from './body.ts';
import type { Context, Message } from './consumer/handler/message.ts';
import { checkFunction, checkKeys, invalid, isPlain, refuseExtra, show } from './options.ts';
import { NonRetryableError } from './policy/errors.ts';
import { checkSchema, validate } from './schema.ts';
import { isPattern, subjectMatcher } from './topology/subject-filter.ts';

type Handler<T> = (message: Message<T>, context: Context) => unknown;

export interface RouteOptions<T = unknown> {
  /** Routes by this header in place of the subject. */
  readonly header?: string;
  /** For a message that no route takes. By default it becomes a dead letter, so that nothing is dropped. */
  readonly otherwise?: Handler<T>;
}

function textIn(value: unknown): string | undefined {
  if (value instanceof Uint8Array) return textOf(value);
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

/**
 * A `handle` that picks a handler by the message's subject, or by a header. A route that names the value exactly comes
 * first, and then the patterns of `filter`, in the order given.
 */
export function route<T = unknown>(
  routes: Readonly<Record<string, Handler<T>>>,
  options: RouteOptions<T> = {},
  ...extra: never[]
): Handler<T> {
  refuseExtra('route()', extra, 'Merge all options into one object.');
  if (!isPlain(routes) || Object.keys(routes).length === 0)
    invalid('routes', 'an object with a handler for each name', routes);
  checkKeys('route()', options, ['header', 'otherwise']);
  const { header, otherwise } = options;
  if (header !== undefined && (typeof header !== 'string' || !header)) invalid('header', `a header's name`, header);
  if (otherwise !== undefined) checkFunction('otherwise', otherwise);

  const exact = new Map(Object.entries(routes));
  for (const [name, handler] of exact) checkFunction(`The route ${show(name)}`, handler);
  const patterns = [...exact]
    .filter(([name]) => isPattern(name))
    .map(([name, handler]) => ({ matches: subjectMatcher(name), handler }));
  const find = (name: string): Handler<T> | undefined =>
    exact.get(name) ?? patterns.find(({ matches }) => matches(name))?.handler;

  return (message, context) => {
    const name = header === undefined ? message.subject : textIn(message.headers[header]);
    const handler = find(name ?? '') ?? otherwise;
    if (handler) return handler(message, context);
    const what = header === undefined ? 'subject' : `header ${show(header)}`;
    throw new NonRetryableError(
      `No route takes a message whose ${what} is ${name === undefined ? 'missing' : show(name)}.`,
    );
  };
}

/**
 * A handler with a schema of its own, for `route`. The schema checks what the consumer's `decode` made, or else the JSON
 * body, and its output is `message.value`.
 */
export function typed<T>(
  schema: StandardSchemaV1<unknown, T>,
  handle: Handler<T>,
  ...extra: never[]
): Handler<unknown> {
  refuseExtra('typed()', extra, 'Options belong to consume().');
  checkSchema('The schema of typed()', schema);
  checkFunction('The handler of typed()', handle);
  return async (message, context) => {
    const decoded = message.value !== undefined ? message.value : message.tombstone ? null : message.json();
    const value = await validate(schema, decoded);
    // A run that timed out or was stopped meanwhile must not reach the handler, beside its own retry.
    context.signal.throwIfAborted();
    return handle(Object.assign(message, { value }), context);
  };
}
