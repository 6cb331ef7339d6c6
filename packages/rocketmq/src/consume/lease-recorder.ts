import type { Route } from '@redeliver/core/driver';
import type { ControlWriter } from '../protocol/control-records.ts';
import { FORGOTTEN_AFTER_MS, HEARTBEAT_MS, REVIVE_MS } from '../protocol/limits.ts';

/**
 * If a consumer is killed, its messages stay hidden for a lease. Its heartbeats show that to operations for two minutes,
 * so a consumer with a longer lease also writes a control record that says until when it may hold messages.
 */
export class LeaseRecorder {
  readonly #write: (until: number, signal: AbortSignal) => Promise<void>;
  readonly #leaseMs: number;
  #writtenAt: number | undefined;

  constructor(writer: ControlWriter, route: Route, consumer: string, leaseMs: number) {
    this.#write = (until, signal) =>
      writer.writeControl(route, 'lease', { source: route.source, consumer, until }, signal);
    this.#leaseMs = leaseMs;
  }

  /** Call it before the first poll, and with each heartbeat. */
  async extend(signal: AbortSignal): Promise<void> {
    const [now, everyMs] = [performance.now(), this.#leaseMs / 3];
    const hiddenMs = HEARTBEAT_MS + this.#leaseMs + REVIVE_MS;
    if (hiddenMs <= FORGOTTEN_AFTER_MS || (this.#writtenAt !== undefined && now - this.#writtenAt < everyMs)) return;
    await this.#write(Date.now() + everyMs + hiddenMs, signal);
    this.#writtenAt = now;
  }

  async end(signal: AbortSignal): Promise<void> {
    if (this.#writtenAt !== undefined) await this.#write(0, signal);
  }
}
