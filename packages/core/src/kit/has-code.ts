import { type ErrorCode, RedeliverError } from '../errors.ts';

/** Whether it is an error that has been given one of these codes. */
export function hasCode(thrown: unknown, ...codes: ErrorCode[]): thrown is RedeliverError {
  return thrown instanceof RedeliverError && codes.includes(thrown.code);
}
