import { accessDenied, notProvisioned, RedeliverError, tooLarge, unreachable } from '@redeliver/core/driver';
import { isError } from '@redeliver/core/internal';

export const ACCESS_REFUSED = 403;
export const NOT_FOUND = 404;
export const RESOURCE_LOCKED = 405;
export const PRECONDITION_FAILED = 406;
const CONNECTION_FORCED = 320;

/** The AMQP reply code with which the broker closed a channel or a connection. */
export function replyCode(error: unknown): number | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'number' ? code : undefined;
}

/** For `catch`: gives `value` if the user lacks a permission. */
export const ifDenied =
  <T>(value: T) =>
  (error: unknown): T => {
    if (replyCode(error) !== ACCESS_REFUSED) throw error;
    return value;
  };

/** The broker's `consumer_timeout` in milliseconds, if it closed a channel over that. Otherwise `Infinity`. */
export function consumerTimeoutIn(error: unknown): number {
  return Number(/Timeout value used: (\d+) ms/.exec(String(error))?.[1] ?? Number.POSITIVE_INFINITY);
}

/** The broker's `max_message_size`, if it closed a channel over that. */
export function sizeLimitIn(error: unknown): number | undefined {
  const limit = /message size \d+ is larger than (?:configured )?max size (\d+)/.exec(String(error))?.[1];
  return limit === undefined ? undefined : Number(limit);
}

/** Gives amqplib's error its code. One without an AMQP reply code is a lost connection. */
export function classify(label: string, error: unknown): unknown {
  if (error instanceof RedeliverError || !isError(error) || error.name === 'AbortError') return error;
  const code = replyCode(error);
  // amqplib drops the reply code of a failed handshake, and for a refused virtual host the broker's text too.
  if (code === ACCESS_REFUSED || /ACCESS.REFUSED/.test(error.message)) return accessDenied(label, error);
  if (error.message.startsWith('Expected ConnectionOpenOk')) {
    return accessDenied(label, new Error('the virtual host does not exist, or this user may not use it'));
  }
  const absent = /NOT_FOUND - no (queue|exchange) '(.*)' in vhost/.exec(error.message);
  if (absent) return notProvisioned(`The ${absent[1]} "${absent[2]}"`, error);
  if (sizeLimitIn(error) !== undefined) return tooLarge(label, error);
  return code === undefined || code === CONNECTION_FORCED ? unreachable(label, error) : error;
}
