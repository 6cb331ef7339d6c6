import { abortable, type Route } from '@redeliver/core/driver';
import { chunks, hasCode } from '@redeliver/core/internal';
import type { ControlWriter, Receipt } from '../protocol/control-records.ts';
import { REVIVE_MS } from '../protocol/limits.ts';

/** Waits are gathered for this long, and then written together. */
export const GATHER_MS = 500;
/** A shorter wait is over before an operator could act on it. */
const SHORTEST_LISTED_MS = 5000;
/** While records cannot be written, receipts beyond this are dropped. Their retries are still counted. */
const MOST_RECEIPTS = 100_000;
const RECEIPTS_PER_RECORD = { count: 2000, bytes: 0, sizeOf: () => 0 };

/** The epoch second by which a retry in place can be received again. */
export const visibleAt = (dueAt: number): number => Math.ceil((dueAt + REVIVE_MS) / 1000);

interface Unwritten {
  readonly counts: Map<number, number>;
  readonly receipts: Receipt[];
}

/**
 * RocketMQ can neither count nor list the retries that it hides. So whoever hides messages records how many, until
 * when, and where they are. Only operations read these records: no delivery depends on them.
 */
export class WaitRecorder {
  readonly #writer: ControlWriter;
  #unwritten = new Map<Route, Unwritten>();
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(writer: ControlWriter) {
    this.#writer = writer;
  }

  /** For a copy in the broker's timer, which can be counted but not found. */
  delayed(route: Route, hiddenMs: number): void {
    this.#add(route, [[Math.ceil((Date.now() + hiddenMs) / 1000), 1]], []);
  }

  /** For a message that stays invisible. */
  inPlace(route: Route, receipt: Receipt): void {
    const dueAt = receipt[3];
    this.#add(route, [[visibleAt(dueAt), 1]], dueAt - Date.now() >= SHORTEST_LISTED_MS ? [receipt] : []);
  }

  async flush(signal: AbortSignal): Promise<void> {
    this.#write();
    await abortable(this.#writing, signal).catch(() => {});
  }

  #add(route: Route, until: readonly (readonly [number, number])[], receipts: readonly Receipt[]): void {
    const unwritten: Unwritten = this.#unwritten.get(route) ?? { counts: new Map(), receipts: [] };
    this.#unwritten.set(route, unwritten);
    for (const [second, count] of until) unwritten.counts.set(second, (unwritten.counts.get(second) ?? 0) + count);
    if (unwritten.receipts.length < MOST_RECEIPTS) unwritten.receipts.push(...receipts);
    this.#timer ??= setTimeout(() => this.#write(), GATHER_MS).unref();
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const writes = [...this.#unwritten].map(([route, unwritten]) => this.#writeFor(route, unwritten));
    this.#unwritten = new Map();
    this.#writing = Promise.all([this.#writing, ...writes]).then(() => {});
  }

  /** What fails is tried again for as long as its retries wait, since the notes topic's broker may be down. */
  async #writeFor(route: Route, { counts, receipts }: Unwritten): Promise<void> {
    const { source } = route;
    const { signal } = new AbortController();
    const now = Date.now();
    let until = [...counts].filter(([second]) => second * 1000 > now);
    const waiting = receipts.filter(([, , , dueAt]) => dueAt > now);
    const batches = [...chunks(waiting, RECEIPTS_PER_RECORD)];
    try {
      if (until.length > 0) await this.#writer.writeControl(route, 'waits', { source, until }, signal);
      until = [];
      for (; batches[0]; batches.shift()) {
        await this.#writer.writeControl(route, 'receipts', { source, added: batches[0], taken: [] }, signal);
      }
    } catch (thrown) {
      if (hasCode(thrown, 'CLOSED', 'ACCESS_DENIED')) return;
      this.#add(route, until, []);
      for (const batch of batches) this.#add(route, [], batch);
    }
  }
}
