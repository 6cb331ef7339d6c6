import { randomUUID } from 'node:crypto';
import { abortable, type Delivery, type Marks } from '@redeliver/core/driver';
import type { Lazy } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { addAndRead } from '../protocol/markers.ts';

/** A stored format: a marker has no body, this `type`, the fingerprint as `correlationId`, and its run as `appId`. */
const MARK = 'mark.v1';

export function crashMarkers<D extends Delivery>(
  publishing: Lazy<Connection>,
  queue: string,
  flushAcks: () => Promise<unknown>,
): Marks<D> {
  // An `add` that is repeated after a timeout may leave two markers. They share a run id, so they count once.
  const runs = new WeakMap<D, string>();

  return {
    async add(delivery, fingerprint, signal) {
      const run = runs.get(delivery) ?? randomUUID();
      runs.set(delivery, run);
      await abortable(flushAcks(), signal);
      const marker = { type: MARK, correlationId: fingerprint, appId: run };
      return addAndRead(await publishing.get(signal), queue, marker, signal, (markers) => {
        const marks = markers.filter(({ properties }) => properties.type === MARK);
        return new Set(marks.map(({ properties }) => properties.appId)).size - 1;
      });
    },
    async clear(_delivery, fingerprint, signal) {
      const marker = { type: 'clear.v1', correlationId: fingerprint };
      await addAndRead(await publishing.get(signal), queue, marker, signal, (markers, channel) => {
        for (const each of markers) channel.ack(each);
      });
    },
  };
}
