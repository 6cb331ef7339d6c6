import type { Content, Headers, Key } from '../contract/wire.ts';
import { checkKeys, invalid, isPlain } from '../options.ts';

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
}

const KEYS = ['body', 'key', 'subject', 'headers', 'id'];
const MAX_DEPTH = 16;
const CODE = 'INVALID_MESSAGE';

function isHeaderValue(value: unknown, depth: number): boolean {
  if (value === null || value instanceof Uint8Array || ['string', 'number', 'boolean'].includes(typeof value))
    return true;
  if (depth === MAX_DEPTH || !(Array.isArray(value) || isPlain(value))) return false;
  return Object.values(value).every((inner) => isHeaderValue(inner, depth + 1));
}

export function toContent(message: NewMessage): Content {
  checkKeys('a message', message, KEYS);
  const { body, key, subject, headers = {}, id } = message;
  if (typeof body !== 'string' && body !== null && !(body instanceof Uint8Array)) {
    invalid('body', 'text or bytes (use JSON.stringify for an object)', body, CODE);
  }
  if (key !== undefined && typeof key !== 'string' && !(key instanceof Uint8Array))
    invalid('key', 'text or bytes', key, CODE);
  if (subject !== undefined && typeof subject !== 'string') invalid('subject', 'text', subject, CODE);
  if (id !== undefined && (typeof id !== 'string' || !id || id.length > 1024)) {
    invalid('id', 'text of 1 to 1,024 characters', id, CODE);
  }
  if (!isPlain(headers)) invalid('headers', 'a plain object', headers, CODE);
  for (const [name, value] of Object.entries(headers)) {
    if (isHeaderValue(value, 0)) continue;
    invalid(
      `The header ${JSON.stringify(name)}`,
      'text, a number, a boolean, bytes, null, or a list or table of those',
      value,
      CODE,
    );
  }
  return { id, body: typeof body === 'string' ? Buffer.from(body) : body, key, subject, headers };
}
