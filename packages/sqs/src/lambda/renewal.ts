import { randomUUID } from 'node:crypto';
import { type bind, keepLettersOnce } from '@redeliver/core/internal';
import type { Records } from '../protocol/records.ts';

// A stored format: the texts `<when the next check is due, in epoch milliseconds>` and `<who set that>`, under this key.
const KEY = 'next-expiry-check';
/** After a check that could not finish, or could not start. */
const AGAIN_MS = 15 * 60_000;
const LEAST_TIME_MS = 5000;

function warn({ code, message }: { code: string; message: string }): void {
  process.emitWarning(message, { type: 'RedeliverWarning', code });
}

/**
 * Renews dead letters before they expire, as a consumer does on a timer. Lambda freezes timers, so this uses time that an
 * invocation has left. The group's records hold when it is next due, so that not every new container reads the letters.
 */
export class Renewal {
  readonly #binding: ReturnType<typeof bind>;
  readonly #renew: boolean;
  #dueAt = 0;

  constructor(binding: ReturnType<typeof bind>, renew: boolean) {
    this.#binding = binding;
    this.#renew = renew;
  }

  /** It never rejects. It works for half of `leftMs`, since putting the letters back can take as long again. */
  async runIfDue(records: Records | undefined, leftMs: number): Promise<void> {
    if (Date.now() < this.#dueAt || leftMs <= 0) return;
    this.#dueAt = Date.now() + AGAIN_MS;
    const { runtime, route } = this.#binding;
    const signal = AbortSignal.timeout(Math.ceil(leftMs / 2));
    const notChecked = (why: string): void => {
      const problem = `Dead letters of "${route.group}" of "${route.source}" were not checked, so they may expire.`;
      warn({ code: 'NOT_CHECKED', message: `${problem} ${why} Run "redeliver dlq renew" on a schedule.` });
    };
    const tooShort = "The function's timeout leaves too little time.";

    try {
      const expiry = await runtime.driver.expiry?.(route, signal);
      // The driver knows the oldest letter's time only when there are none.
      if (!expiry || expiry.oldestStoredAt !== undefined) return;
      if (leftMs < LEAST_TIME_MS) return notChecked(tooShort);
      if (records && !(await this.#claim(records, signal))) return;
      const pauseMs = await keepLettersOnce(this.#binding, { renew: this.#renew, warn }, signal);
      signal.throwIfAborted();
      this.#dueAt = Date.now() + pauseMs;
      await records?.update(KEY, () => [String(this.#dueAt)], signal);
    } catch (thrown) {
      notChecked(signal.aborted ? tooShort : runtime.scrub((thrown as Error).message));
    }
  }

  async #claim(records: Records, signal: AbortSignal): Promise<boolean> {
    const mine = [String(this.#dueAt), randomUUID()];
    const [dueAt, who] = await records.update(KEY, (texts) => (Number(texts[0]) > Date.now() ? texts : mine), signal);
    this.#dueAt = Number(dueAt);
    return who === mine[1];
  }
}
