import { createHash } from 'node:crypto';
import type { Delivery, Marks } from '@redeliver/core/driver';
import type { Records } from '../protocol/records.ts';

/** A stored format: its version, and which delivery the marker is for. */
const markerFor = (receipt: string): string => `1 ${createHash('sha256').update(receipt).digest('base64url')}`;

/** Crash markers are shared records, under the message's fingerprint as the key. */
export function crashMarkersIn(records: Records): Marks<Delivery & { readonly receipt: string }> {
  return {
    async add({ receipt }, fingerprint, signal) {
      const marker = markerFor(receipt);
      const markers = await records.update(fingerprint, (all) => [...new Set(all).add(marker)], signal);
      // This delivery's own marker is no crash.
      return markers.length - 1;
    },
    async clear(_, fingerprint, signal) {
      await records.update(fingerprint, () => [], signal);
    },
  };
}
