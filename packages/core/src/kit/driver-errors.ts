import type { Result } from '../contract/result.ts';
import { messageOf } from '../envelope/error-message.ts';
import { type ErrorCode, RedeliverError } from '../errors.ts';
import { fieldOf } from '../policy/thrown.ts';
import { PROVISION } from './findings.ts';

// The errors that every driver has to name. `broker` is such as `Kafka at localhost:9092`, without credentials.

function reasonOf(cause: unknown): string {
  const message = typeof fieldOf(cause, 'message') === 'string' && messageOf(cause);
  return message ? ` (${message})` : '';
}

export function unreachable(broker: string, cause?: unknown): RedeliverError {
  const message = `Cannot reach ${broker}${reasonOf(cause)}. Check the address, and that the broker is running.`;
  return new RedeliverError('BROKER_UNREACHABLE', message, { cause });
}

export function accessDenied(broker: string, cause?: unknown): RedeliverError {
  const message = `${broker} refused access${reasonOf(cause)}. Check the credentials, and the permissions that plan() lists.`;
  return new RedeliverError('ACCESS_DENIED', message, { cause });
}

export function notProvisioned(what: string, cause?: unknown): RedeliverError {
  return new RedeliverError('NOT_PROVISIONED', `${what} does not exist. ${PROVISION}`, { cause });
}

export function tooLarge(what: string, cause?: unknown): RedeliverError {
  const message = `The message is too large for ${what}${reasonOf(cause)}. Store the body elsewhere and send a reference.`;
  return new RedeliverError('MESSAGE_TOO_LARGE', message, { cause });
}

export function brokerClosed(driver: string): RedeliverError {
  return new RedeliverError('CLOSED', `This ${driver} broker is closed. Create another.`);
}

const codeOf = (cause: unknown): ErrorCode => (cause instanceof RedeliverError ? cause.code : 'BROKER_ERROR');

/** An error without a code may pass too. */
export const isTransient = (cause: unknown): boolean => ['BROKER_UNREACHABLE', 'BROKER_ERROR'].includes(codeOf(cause));

/** The result for an error that has been given its code. */
export function resultOf(cause: unknown): Result {
  if (['MESSAGE_TOO_LARGE', 'INVALID_MESSAGE'].includes(codeOf(cause))) return { status: 'refused', cause };
  return { status: 'failed', transient: isTransient(cause), cause };
}
