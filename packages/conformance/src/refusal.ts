import type { ErrorCode } from '@redeliver/core';
import { expect } from 'vitest';

/** For where a driver may do either: resolves to the call's value, or to `undefined` after a refusal with one of these codes. */
export async function unlessRefused<T>(
  call: () => T | Promise<T>,
  codes: readonly ErrorCode[],
  mention: string | RegExp = /\w/,
): Promise<T | undefined> {
  try {
    return await call();
  } catch (refusal) {
    const { code, message } = refusal as { code?: unknown; message?: unknown };
    expect(codes, String(refusal)).toContain(code);
    expect(message).toMatch(mention);
    return undefined;
  }
}

/** The call must throw or reject with one of these codes, and a message that has `mention`. */
export async function expectRefusal(
  call: () => unknown,
  codes: readonly ErrorCode[],
  mention?: string | RegExp,
): Promise<void> {
  const succeeded = await unlessRefused(async () => [await call()], codes, mention);
  if (succeeded) expect.fail(`Expected ${codes.join(' or ')}, but the call succeeded.`);
}
