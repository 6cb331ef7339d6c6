import type { Broker, Duration } from '@redeliver/core';
import { checkKeys, oneOf, runtimeOf, toMs } from '@redeliver/core/internal';

/** Injects the broker. A test overrides this provider with `memory()`. */
export const REDELIVER_BROKER = 'REDELIVER_BROKER';

export interface RedeliverOptions {
  /** The module closes it when the application shuts down. */
  readonly broker: Broker;
  /** Creates what each consumer needs at start, in place of a deploy step. Default false, but true on the memory broker. */
  readonly provision?: boolean;
  /** How long running handlers may take at shutdown. Default `'20s'`. */
  readonly drain?: Duration;
}

export function checkOptions(options: RedeliverOptions): void {
  checkKeys('RedeliverModule', options, ['broker', 'provision', 'drain']);
  runtimeOf(options.broker);
  oneOf('provision', options.provision ?? false, [true, false]);
  toMs('drain', options.drain ?? 0);
}
