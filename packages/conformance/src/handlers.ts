import { NonRetryableError, RetryableError } from '@redeliver/core';
import type { Handler } from './group.ts';
import { keyOf } from './messages.ts';

export function succeed(): void {}

export function fail(): never {
  throw new RetryableError('gateway down');
}

export function refuse(): never {
  throw new NonRetryableError('card declined');
}

/** Does what the message's name says: `hopeless`, `once` (fails once) or `refused`. Any other succeeds. */
export const byName: Handler = (name, { attempt }) => {
  const kind = keyOf(name);
  if (kind === 'hopeless' || (kind === 'once' && attempt === 1)) fail();
  if (kind === 'refused') refuse();
};
