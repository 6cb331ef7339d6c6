import { createHash } from 'node:crypto';
import type { Delivery, Marks } from '@redeliver/core/driver';
import type { SideQueue } from '../protocol/side-queue.ts';

/** A stored format: its version, and which delivery the mark is for. */
const markFor = (receipt: string): string => `1 ${createHash('sha256').update(receipt).digest('base64url')}`;

/** A mark is a note whose topic is the fingerprint. */
export function crashMarkersIn(notes: SideQueue): Marks<Delivery & { readonly receipt: string }> {
  return {
    async add({ receipt }, fingerprint, signal) {
      const mark = markFor(receipt);
      const [marks] = await Promise.all([notes.read(fingerprint, signal), notes.write(fingerprint, mark, signal)]);
      // Marks for one delivery are one crash at most, and this delivery's are none.
      return new Set([mark, ...marks]).size - 1;
    },
    clear: ({ receipt }, fingerprint, signal) => notes.remove(fingerprint, markFor(receipt), signal),
  };
}
