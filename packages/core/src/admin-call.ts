import type { BrokerRuntime } from './broker.ts';
import { checkKeys, toSignal } from './options.ts';
import { repeatDropped } from './repeat.ts';

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
}

/** Drivers find an unreachable broker much sooner. This is for one that connects and then says nothing. */
export const ADMIN_TIMEOUT_MS = 120_000;

export function signalOf(options: CallOptions): AbortSignal | undefined {
  checkKeys('the options', options, ['signal']);
  return toSignal(options.signal);
}

/** Calls the driver with a deadline, and again if the connection drops. The call must be safe to repeat. */
export function adminCall<T>(
  runtime: BrokerRuntime,
  signal: AbortSignal | undefined,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return repeatDropped(() => runtime.call(ADMIN_TIMEOUT_MS, signal, call), signal);
}
