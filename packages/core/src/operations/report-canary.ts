import { repeatDropped } from '../repeat.ts';
import type { Binding } from '../topology/plan.ts';

const TIMEOUT_MS = 5000;
/** A token and a reply address. They are checked, since any producer can write an envelope. */
const CANARY = /^([\da-f]{16}) ([ -~]{0,200})$/;

/**
 * Tells the redrive that sent a canary how it ended. A consumer calls it once the message is settled. It never rejects:
 * without a reply the canary is reported as inconclusive.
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
