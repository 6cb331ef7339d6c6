import { fingerprintOf } from '../../envelope/fingerprint.ts';
import { BATCH_TIMEOUT_MS } from '../../send.ts';
import type { HeldMessage } from '../receive/held-message.ts';
import type { OpenReceiver } from '../receive/open-receiver.ts';

export interface Marker {
  /** Earlier markers on the message that were never cleared: the crashes that it caused while it ran alone. */
  readonly crashes: number;
  /** Removes all of the message's markers. It never rejects. */
  clear(): Promise<void>;
}

const MAX_SURVIVED = 1000;

/** The durable markers around suspects' runs. If they fail, a crash goes uncounted, but the consumer goes on. */
export class CrashMarkers {
  /** Messages whose markers could not be cleared, as after a dropped connection. The process survived, so they are not crashes. */
  readonly #survived = new Set<string>();

  async add(open: OpenReceiver, { content, delivery, redrives }: HeldMessage): Promise<Marker> {
    const { marks } = open.receiver;
    if (!marks) return { crashes: 0, clear: async () => {} };
    const fingerprint = fingerprintOf(content, `${open.route.source} ${redrives}`);
    const earlier = (await tryTo(open, (signal) => marks.add(delivery, fingerprint, signal))) ?? 0;
    return {
      crashes: this.#survived.delete(fingerprint) ? 0 : earlier,
      clear: async () => {
        const cleared = await tryTo(open, (signal) => marks.clear(delivery, fingerprint, signal).then(() => true));
        if (cleared) return;
        this.#survived.add(fingerprint);
        if (this.#survived.size > MAX_SURVIVED) this.#survived.delete(this.#survived.values().next().value as string);
      },
    };
  }
}

async function tryTo<T>(open: OpenReceiver, call: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  try {
    return await open.runtime.call(BATCH_TIMEOUT_MS, open.closed, call);
  } catch (cause) {
    open.report(cause);
    return undefined;
  }
}
