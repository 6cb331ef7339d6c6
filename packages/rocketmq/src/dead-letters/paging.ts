import type { LetterCursor, StoredLetter } from '@redeliver/core/driver';
import { PAGE_BYTES } from '../protocol/limits.ts';

/** Reads up to `max` items from one position. It may find none. `next` is `undefined` at the end. */
type Read<T, P> = (position: P, max: number, signal: AbortSignal) => Promise<{ items: T[]; next: P | undefined }>;

/** What the cursors over dead letters and over retries share. Reading hides nothing, so there is nothing to give back. */
export function paging<T extends StoredLetter, P>(
  start: P | undefined,
  read: Read<T, P>,
): Pick<LetterCursor<T>, 'next' | 'keep' | 'close'> {
  // It never passes an item that has not been returned, so a call that fails half-way can be repeated.
  let resumeAt = start;
  return {
    async next(max, signal) {
      const page: T[] = [];
      let position = resumeAt;
      for (let bytes = 0; position !== undefined && page.length < max && bytes < PAGE_BYTES; ) {
        const { items, next } = await read(position, max - page.length, signal);
        page.push(...items);
        for (const { body } of items) bytes += body?.length ?? 0;
        position = next;
        if (page.length === 0) resumeAt = position;
      }
      resumeAt = position;
      return page;
    },
    async keep() {},
    async close() {},
  };
}
