import type { ErrorCode } from '@redeliver/core';
import { expect } from 'vitest';

/** The call must throw or reject with one of these codes, and its message must have `mention`. */
export async function expectRefusal(
  call: () => unknown,
  codes: readonly ErrorCode[],
  mention: string | RegExp = /\w/,
): Promise<void> {
  const [outcome] = await Promise.allSettled([Promise.resolve().then(call)]);
  if (outcome.status === 'fulfilled') expect.fail(`Expected ${codes.join(' or ')}, but the call succeeded.`);
  expect(codes, String(outcome.reason)).toContain(outcome.reason.code);
  expect(outcome.reason.message).toMatch(mention);
}
