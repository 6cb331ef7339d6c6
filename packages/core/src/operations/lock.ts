import { adminCall } from '../admin-call.ts';
import { sleep, systemClock } from '../clock.ts';
import type { Lock } from '../contract/operations.ts';
import { RedeliverError } from '../errors.ts';
import { formatMs } from '../options.ts';
import { repeatDropped } from '../repeat.ts';
import type { Binding } from '../topology/plan.ts';

/** Longer than any broker takes to free the lock of a killed process. */
export const LOCK_WAIT_MS = 60_000;
const FIRST_PAUSE_MS = 50;
const RENEW_EVERY_MS = 5000;
/** After a renewal the lock is trusted for this long, so that a slow move does not ask the broker before every message. */
const FRESH_MS = 1000;
const CALL_TIMEOUT_MS = 15_000;

const LOST = 'It lost the lock on the subscription, so another operation may have begun.';

/** A subscription's lock while this process has it. */
export class HeldLock {
  readonly #binding: Binding;
  readonly #lock: Lock | undefined;
  readonly #timer = setInterval(() => this.check(), RENEW_EVERY_MS).unref();
  readonly #unregister: () => void;
  #renewedAt = Number.NEGATIVE_INFINITY;
  #renewing: Promise<string | undefined> | undefined;
  #releasing: Promise<void> | undefined;
  #lost = false;

  constructor(binding: Binding, lock: Lock | undefined) {
    this.#binding = binding;
    this.#lock = lock;
    this.#unregister = binding.runtime.beforeClose(() => this.release());
  }

  /** Call it before each write. It resolves to `undefined` if the lock is still held, and else to why the write must not be made. */
  async check(): Promise<string | undefined> {
    if (this.#lost) return LOST;
    if (performance.now() - this.#renewedAt < FRESH_MS) return undefined;
    this.#renewing ??= this.#renew().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** It never rejects: the broker frees by itself a lock that could not be released. */
  release(): Promise<void> {
    this.#lost = true;
    clearInterval(this.#timer);
    this.#releasing ??= Promise.resolve(this.#renewing)
      .then(() => this.#binding.runtime.call(CALL_TIMEOUT_MS, undefined, async (signal) => this.#lock?.release(signal)))
      .catch(() => {})
      .finally(this.#unregister);
    return this.#releasing;
  }

  async #renew(): Promise<string | undefined> {
    const { runtime } = this.#binding;
    const askedAt = performance.now();
    const renew = async (signal: AbortSignal): Promise<boolean> => this.#lock?.renew(signal) ?? true;
    try {
      if (await repeatDropped(() => runtime.call(CALL_TIMEOUT_MS, undefined, renew), undefined))
        this.#renewedAt = askedAt;
      else this.#lost = true;
      return this.#lost ? LOST : undefined;
    } catch (error) {
      return `It could not confirm that it still has the lock on the subscription. ${(error as Error).message}`;
    }
  }
}

/** Throws `BUSY` if another operation keeps the lock for `waitMs`, or else the reason of `signal`. */
export async function acquire(
  binding: Binding,
  waitMs: number,
  signal: AbortSignal | undefined,
  onWait?: () => void,
): Promise<HeldLock> {
  const { runtime, route } = binding;
  const giveUpAt = performance.now() + waitMs;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, 1000)) {
    signal?.throwIfAborted();
    runtime.assertOpen();
    if (!runtime.driver.lock) return new HeldLock(binding, undefined);
    // It takes no signal: a try that was cut off might leave the lock taken.
    const lock = await adminCall(runtime, undefined, async (limited) => runtime.driver.lock?.(route, limited));
    if (lock) return new HeldLock(binding, lock);
    if (performance.now() >= giveUpAt) {
      const waited = waitMs > 0 ? `, and did not end within ${formatMs(waitMs)}` : '';
      throw new RedeliverError(
        'BUSY',
        `Another operation is changing "${route.group}" of "${route.source}"${waited}. Nothing was done. Try again when it has ended.`,
      );
    }
    if (pauseMs === FIRST_PAUSE_MS) onWait?.();
    // With jitter, so that two contenders do not keep colliding.
    await sleep(systemClock, pauseMs * (0.5 + Math.random()), signal);
  }
}
