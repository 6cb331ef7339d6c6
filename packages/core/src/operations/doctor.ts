import { type CallOptions, signalOf } from '../admin-call.ts';
import type { Broker } from '../broker.ts';
import type { Finding } from '../contract/topology.ts';
import { checkExpiry, expiryFindings, expiryOf, isSurelySafe, whyNotRenewable } from '../dead-letters/expiry.ts';
import { notChecked } from '../kit/findings.ts';
import { type Binding, bind } from '../topology/plan.ts';
import { inspect } from '../topology/provision.ts';
import type { Subscription } from '../topology/subscription.ts';
import { MOST_LETTERS_READ } from './listing.ts';

async function inspectLetters(binding: Binding, signal: AbortSignal | undefined): Promise<Finding[]> {
  try {
    const expiry = await expiryOf(binding, signal);
    if (!expiry || (await isSurelySafe(binding, expiry, signal))) return [];
    const check = await checkExpiry(binding, expiry, signal, MOST_LETTERS_READ);
    return expiryFindings(binding, expiry, check, whyNotRenewable(binding, expiry) ?? 'No consumer has renewed them.');
  } catch (error) {
    signal?.throwIfAborted();
    const why = (error as Error).message.replace(/\.$/, '');
    return [notChecked('Whether dead letters are about to expire', why, 'Run this where they can be read.')];
  }
}

/** Compares the plan with the live broker, and looks for dead letters that will soon expire. It changes nothing. */
export async function doctor(
  broker: Broker,
  subscription: Subscription,
  options: CallOptions = {},
): Promise<Finding[]> {
  const binding = bind(broker, subscription);
  const signal = signalOf(options);
  const findings = await inspect(binding, signal);
  const missing = findings.some(({ severity, code }) => severity === 'error' && code === 'NOT_PROVISIONED');
  return missing ? findings : [...findings, ...(await inspectLetters(binding, signal))];
}
