import { decide, definePolicy, transientErrors } from '@redeliver/core';
import { expect } from 'vitest';

const policy = definePolicy({ rules: [{ when: transientErrors, action: 'retry' }] });

export async function errorOf(call: Promise<unknown>): Promise<unknown> {
  const [result] = await Promise.allSettled([call]);
  if (result.status === 'fulfilled') throw new Error('The call did not fail.');
  return result.reason;
}

async function expectAction(action: string, call: Promise<unknown>): Promise<void> {
  const error = await errorOf(call);
  expect(decide(policy, { error, attempt: 1 }).action, `${error?.name} ${error?.code}: ${error?.message}`).toBe(action);
}

/** The call must fail, with an error that `transientErrors` has retried. */
export const retried = (call: Promise<unknown>) => expectAction('retry', call);
export const notRetried = (call: Promise<unknown>) => expectAction('dead-letter', call);
