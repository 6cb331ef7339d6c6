import { RedeliverError } from './errors.ts';
import { isError } from './kit/is-error.ts';

/** A shorter secret, such as `guest`, is also an ordinary word. It is removed only from URLs. */
const SHORTEST_SECRET = 6;
const MAX_CAUSES = 5;

export type Scrub = (text: string) => string;

export function withoutUrlPasswords(text: string): string {
  if (!text.includes('://')) return text;
  return text.replace(/(:\/\/[^\s/:@]*:)[^\s/]+@/g, '$1***@');
}

export function scrubber(secrets: readonly string[]): Scrub {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    // Longest first, since one secret may be a part of another.
    .sort((a, b) => b.length - a.length);
  return (text) => withoutUrlPasswords(forms.reduce((rest, form) => rest.replaceAll(form, '***'), text));
}

/** A client's error carries its request and its configuration, so only a scrubbed outline of it may leave. */
function outline(thrown: unknown, scrub: Scrub, depth: number): Error {
  if (!isError(thrown)) return new Error(scrub(String(thrown)));
  const inner: unknown =
    thrown.cause ?? ('errors' in thrown && Array.isArray(thrown.errors) ? thrown.errors[0] : undefined);
  const options = inner !== undefined && depth < MAX_CAUSES ? { cause: outline(inner, scrub, depth + 1) } : undefined;
  const message = scrub(thrown.message) || (options?.cause.message ?? '');
  const copy =
    thrown instanceof RedeliverError ? new RedeliverError(thrown.code, message, options) : new Error(message, options);
  const code = 'code' in thrown && typeof thrown.code !== 'object' ? { code: thrown.code } : {};
  return Object.assign(copy, { name: thrown.name, stack: scrub(thrown.stack ?? '') }, code);
}

/** The only form in which a driver's error reaches users: coded, and without secrets. */
export function publicError(thrown: unknown, scrub: Scrub): RedeliverError {
  const safe = outline(thrown, scrub, 0);
  if (safe instanceof RedeliverError) return safe;
  return new RedeliverError('BROKER_ERROR', `The broker or its client failed: ${safe.message}`, { cause: safe });
}
