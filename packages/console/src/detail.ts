import { isUtf8 } from 'node:buffer';
import type { DeadLetter, Failure, Headers, HeaderValue } from '@redeliver/core';

const MAX_SHOWN_BYTES = 256 * 2 ** 10;

export interface Detail {
  readonly id: string;
  readonly key: string | undefined;
  readonly subject: string | undefined;
  readonly tombstone: boolean;
  readonly size: number;
  /** The start of the body, in base64. */
  readonly body: string;
  readonly isText: boolean;
  readonly headers: readonly (readonly [name: string, value: string])[];
  readonly failure: Failure;
}

function show(value: HeaderValue): string {
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString('hex')}`;
  if (value === null || typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  const fields = entriesOf(value as Headers).map((entry) => entry.join(': '));
  return `{ ${fields.join(', ')} }`;
}

const entriesOf = (headers: Headers): [string, string][] =>
  Object.entries(headers).map(([name, value]) => [name, show(value)]);

export function detailOf({ id, key, subject, tombstone, body, headers, content, failure }: DeadLetter): Detail {
  return {
    id,
    key,
    subject,
    tombstone,
    size: body.length,
    body: body.toString('base64', 0, MAX_SHOWN_BYTES),
    isText: isUtf8(body),
    headers: [...entriesOf(headers), ...entriesOf(content.properties ?? {})],
    failure,
  };
}
