import type { StallReason } from './dispatch/stalls.ts';

/** What a consumer is doing at one moment. */
export interface ConsumerStatus {
  /** It is running, and connected to all its brokers. */
  readonly ready: boolean;
  readonly state: 'running' | 'paused' | 'stopping' | 'stopped';
  readonly connections: readonly { readonly broker: string; readonly connected: boolean }[];
  /** Calls of the handler that have not ended. */
  readonly running: number;
  /** How long the oldest of them has taken so far. */
  readonly oldestRunMs: number | undefined;
  /** When the broker last took an outcome, in epoch milliseconds. */
  readonly lastProgressAt: number | undefined;
  /** The values whose breakers are open or probing. A breaker without `by` is `'*'`. */
  readonly openBreakers: readonly string[];
  /** The reason of a `stalled` event, for as long as it holds. */
  readonly stalled: StallReason | undefined;
}
