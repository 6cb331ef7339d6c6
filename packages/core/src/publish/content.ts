import { type Clock, systemClock } from '../clock.ts';
import type { Content, Headers, Key } from '../contract/wire.ts';
import { NOT_BEFORE, type Properties, toStoredProperties } from '../envelope/properties.ts';
import { entriesOf } from '../envelope/values.ts';
import { checkKeys, type Duration, invalid, isPlain } from '../options.ts';
import { dueTimeOf } from './due-time.ts';

export interface NewMessage {
  /** Text is stored as UTF-8. `null` is a tombstone. */
  readonly body: string | Uint8Array | null;
  /** Messages with one key keep their order for consumers with `ordering: 'key'`. */
  readonly key?: Key | undefined;
  /** The routing key or tag. */
  readonly subject?: string | undefined;
  readonly headers?: Headers | undefined;
  /** Default: one that the broker or its driver makes. */
  readonly id?: string | undefined;
  readonly properties?: Properties | undefined;
  /** No Redeliver consumer runs it until this long after the publish. A plain consumer sees it at once. */
  readonly delay?: Duration | undefined;
  /** In place of `delay`: a date, epoch milliseconds, or ISO 8601 text with a zone. One in the past runs at once. */
  readonly at?: Date | number | string | undefined;
}

const KEYS = ['body', 'key', 'subject', 'headers', 'id', 'properties', 'delay', 'at'];
const NO_HEADERS: Headers = Object.freeze({});
const MAX_DEPTH = 16;
const CODE = 'INVALID_MESSAGE';

function isHeaderValue(value: unknown, depth: number): boolean {
  if (value === null || value instanceof Uint8Array || ['string', 'number', 'boolean'].includes(typeof value))
    return true;
  if (depth === MAX_DEPTH || !(Array.isArray(value) || isPlain(value))) return false;
  return Object.values(value).every((inner) => isHeaderValue(inner, depth + 1));
}

function checkHeaders(headers: Headers): void {
  if (!isPlain(headers)) invalid('headers', 'a plain object', headers, CODE);
  for (const [name, value] of entriesOf(headers)) {
    if (isHeaderValue(value, 0)) continue;
    const allowed = 'text, a number, a boolean, bytes, null, or a list or table of those';
    invalid(`The header ${JSON.stringify(name)}`, allowed, value, CODE);
  }
}

export function toContent(message: NewMessage, clock: Clock = systemClock): Content {
  checkKeys('a message', message, KEYS);
  const { body, key, subject, headers = NO_HEADERS, id } = message;
  if (typeof body !== 'string' && body !== null && !(body instanceof Uint8Array)) {
    invalid('body', 'text or bytes (use JSON.stringify for an object)', body, CODE);
  }
  if (key !== undefined && typeof key !== 'string' && !(key instanceof Uint8Array))
    invalid('key', 'text or bytes', key, CODE);
  if (subject !== undefined && typeof subject !== 'string') invalid('subject', 'text', subject, CODE);
  if (id !== undefined && (typeof id !== 'string' || !id || id.length > 1024)) {
    invalid('id', 'text of 1 to 1,024 characters', id, CODE);
  }
  if (headers !== NO_HEADERS) checkHeaders(headers);
  let properties = message.properties === undefined ? undefined : toStoredProperties(message.properties);
  const dueAt = dueTimeOf(message, clock);
  if (dueAt !== undefined) properties = { ...properties, [NOT_BEFORE]: dueAt };
  return { id, body: typeof body === 'string' ? Buffer.from(body) : body, key, subject, headers, properties };
}
