import { repeatDropped } from '../repeat.ts';
import type { Binding } from '../topology/plan.ts';

const TIMEOUT_MS = 5000;
/** It has come in a message, which any producer can write. */
const CANARY = /^([\da-f]{16}) ([ -~]{0,200})$/;

/**
 * Tells the redrive that sent a canary how it ended. A consumer calls it once the message is settled. It never rejects:
 * without a reply the canary is inconclusive, which is the truth.
 */
export async function reportCanary(
  { runtime, route }: Binding,
  canary: string,
  outcome: 'handled' | 'dead' | 'discarded',
): Promise<void> {
  const [, token, address = ''] = CANARY.exec(canary) ?? [];
  const { replies } = runtime.driver;
  if (!token || !replies) return;
  const send = (signal: AbortSignal): Promise<void> => replies.send(route, address, `${token} ${outcome}`, signal);
  await repeatDropped(() => runtime.call(TIMEOUT_MS, undefined, send), undefined).catch(() => {});
}
