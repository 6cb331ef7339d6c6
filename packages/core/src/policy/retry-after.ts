import { chainOf, fieldOf } from './thrown.ts';

/** The value of `Retry-After` in fetch's `Headers`, or in a plain record with names in any case. */
function headerIn(headers: unknown): unknown {
  if (typeof headers !== 'object' || headers === null) return undefined;
  try {
    if ('get' in headers && typeof headers.get === 'function') return headers.get('retry-after');
    return Object.entries(headers).find(([name]) => name.toLowerCase() === 'retry-after')?.[1];
  } catch {
    return undefined;
  }
}

/** The header is a number of seconds, perhaps repeated by a proxy, or an HTTP date. */
function parse(header: unknown, now: number): number[] {
  if (Array.isArray(header)) return header.flatMap((each) => parse(each, now));
  if (typeof header !== 'string' && typeof header !== 'number') return [];
  const text = String(header).trim();
  const parts = text.split(',', 10).map((part) => part.trim());
  if (parts.every((part) => /^\d+(\.\d+)?$/.test(part))) return parts.map((part) => Math.ceil(Number(part) * 1000));
  // Date.parse finds a date in almost any text, and would read the one HTTP format that has no zone as local time.
  if (!/\d\d:\d\d:\d\d/.test(text)) return [];
  const date = Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
  return Number.isNaN(date) ? [] : [Math.max(0, date - now)];
}

/** The longest `Retry-After` among these responses and errors, in milliseconds from `now`. */
export function longestRetryAfter(chain: readonly unknown[], now: number): number | undefined {
  const waits: number[] = [];
  for (const each of chain) {
    for (const response of [each, fieldOf(each, 'response'), fieldOf(each, '$response')]) {
      const header = headerIn(fieldOf(response, 'headers'));
      if (header !== undefined) waits.push(...parse(header, now));
    }
  }
  return waits.length > 0 ? Math.max(...waits) : undefined;
}

/**
 * The milliseconds that a server's `Retry-After` asks for, or `undefined` if it has none that can be read. It takes a
 * response or an error of fetch, axios, got, Node's http or the AWS SDK, and searches an error's causes.
 */
export function retryAfter(responseOrError: unknown): number | undefined {
  return longestRetryAfter(chainOf(responseOrError), Date.now());
}
