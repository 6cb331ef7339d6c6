import { sleep, systemClock } from '@redeliver/core/driver';
import { withDeadline } from '@redeliver/core/internal';
import { isExpelled, isRebalancing } from '../errors.ts';

export interface HeartbeatHost {
  send(timeoutMs: number): Promise<void>;
  rebalancing(): void;
  /** After each heartbeat: why it failed, or `undefined`. */
  heard(failure: unknown): void;
}

export const HEARTBEAT_INTERVAL_MS = 1000;
/** A heartbeat that takes this long is tried on a new connection. */
const STALL_MS = 10_000;

/**
 * Sends heartbeats until `signal` aborts. Rejects when the member is expelled, or has not reached the coordinator for a
 * whole session.
 */
export async function keepAlive(host: HeartbeatHost, sessionMs: number, signal: AbortSignal): Promise<void> {
  for (let heardAt = performance.now(); ; ) {
    await sleep(systemClock, Math.min(sessionMs / 4, HEARTBEAT_INTERVAL_MS), signal);
    if (signal.aborted) return;
    const sentAt = performance.now();
    const timeoutMs = Math.ceil(Math.min(Math.max(heardAt + sessionMs - sentAt, sessionMs / 2), STALL_MS));
    let failure: unknown;
    try {
      await withDeadline(timeoutMs, signal, () => host.send(timeoutMs));
    } catch (cause) {
      if (signal.aborted) return;
      if (isRebalancing(cause)) host.rebalancing();
      else if (isExpelled(cause) || performance.now() - heardAt >= sessionMs) throw cause;
      else failure = cause;
    }
    if (!failure) heardAt = sentAt;
    host.heard(failure);
  }
}
