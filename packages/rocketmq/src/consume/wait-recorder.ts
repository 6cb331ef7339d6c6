import { abortable, type Route } from '@redeliver/core/driver';
import type { NoteWriter } from '../protocol/notes.ts';

/** At most one note a subscription in this time. */
const GATHER_MS = 500;

/**
 * RocketMQ has no count of the retries that it hides, and a migration must not call a broker empty that still has some.
 * So whoever parks messages notes how many, and until when. No message depends on these notes, and one that fails is dropped.
 */
export class WaitRecorder {
  readonly #sender: NoteWriter;
  #unwritten = new Map<Route, Map<number, number>>();
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(sender: NoteWriter) {
    this.#sender = sender;
  }

  add(route: Route, hiddenMs: number): void {
    const second = Math.ceil((Date.now() + hiddenMs) / 1000);
    const counts = this.#unwritten.get(route) ?? new Map<number, number>();
    this.#unwritten.set(route, counts.set(second, (counts.get(second) ?? 0) + 1));
    this.#timer ??= setTimeout(() => this.#write(), GATHER_MS).unref();
  }

  async flush(signal: AbortSignal): Promise<void> {
    this.#write();
    await abortable(this.#writing, signal).catch(() => {});
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const notes = [...this.#unwritten].map(([route, counts]) =>
      this.#sender.note(route, 'waits', { source: route.source, until: [...counts] }, new AbortController().signal),
    );
    this.#unwritten = new Map();
    this.#writing = Promise.allSettled([this.#writing, ...notes]).then(() => {});
  }
}
