import { notProvisioned } from '@redeliver/core/driver';
import type { Consumer } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import { isBusy } from '../errors.ts';
import { fetching, fetchSome, LARGEST_FETCH } from '../protocol/fetch.ts';
import { compareEntries, type Position } from '../protocol/position.ts';
import { describe, type TopicSubscription } from '../topology/names.ts';
import { PulsarDelivery } from './delivery.ts';
import { HOLD_MS } from './timing.ts';

const SUBSCRIPTION = 'redeliver-sweep';

type Entry = Pick<Position, 'ledger' | 'entry'>;
/** Acknowledged entries: those beyond the first, up to and including the second. */
type Range = readonly [Entry, Entry];

interface Cursor {
  readonly markDeletePosition: string;
  /** Such as `[(4:1..4:3],(4:7..5:-1]]`. */
  readonly individuallyDeletedMessages: string;
}

/** In ascending order. */
export function acknowledgedRanges({ markDeletePosition, individuallyDeletedMessages }: Cursor): Range[] {
  const text = `-1:-1..${markDeletePosition},${individuallyDeletedMessages}`;
  return Array.from(text.matchAll(/(-?\d+):(-?\d+)[^\d,-]+(-?\d+):(-?\d+)/g), ([, a, b, c, d]) => [
    { ledger: Number(a), entry: Number(b) },
    { ledger: Number(c), entry: Number(d) },
  ]);
}

export function covers(ranges: readonly Range[], entry: Entry): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const [after, through] = ranges[middle] as Range;
    if (compareEntries(entry, after) <= 0) high = middle;
    else if (compareEntries(entry, through) > 0) low = middle + 1;
    else return true;
  }
  return false;
}

/**
 * The retries that the broker is still holding back from a group, whose consumers may be running. An Exclusive
 * subscription of our own reads them, since that ignores `deliverAt`, and the group's own consumer acknowledges them.
 */
export class WaitingRetries {
  readonly #reader: Consumer;
  readonly #group: Consumer;
  /** By partition. */
  readonly #acknowledged: readonly (readonly Range[])[];
  readonly #handedOver = new Set<string>();

  constructor(reader: Consumer, group: Consumer, acknowledged: readonly (readonly Range[])[]) {
    this.#reader = reader;
    this.#group = group;
    this.#acknowledged = acknowledged;
  }

  /** `undefined` while another sweep is taking them. */
  static async open(
    connection: Connection,
    { topic, subscription }: TopicSubscription,
    group: Consumer,
    signal: AbortSignal,
  ): Promise<WaitingRetries | undefined> {
    const { admin, settings } = connection;
    const rangesOf = async (partition: string): Promise<Range[]> => {
      const stats = await admin.read<{ cursors: Record<string, Cursor> }>(partition, 'internalStats', signal);
      const cursor = stats?.cursors[encodeURIComponent(subscription)] ?? stats?.cursors[subscription];
      if (!cursor) throw notProvisioned(describe({ topic, subscription }));
      return acknowledgedRanges(cursor);
    };
    let reader: Consumer | undefined;
    try {
      const config = { ...fetching(LARGEST_FETCH), ...settings.consumer, topic, subscription: SUBSCRIPTION };
      reader = await connection.subscribe({ ...config, subscriptionType: 'Exclusive' }, signal);
      const partitions = await admin.partitions(topic, signal);
      return new WaitingRetries(reader, group, await Promise.all(partitions.map(rangesOf)));
    } catch (error) {
      if (isBusy(error)) return undefined;
      if (reader) await leave(reader);
      throw error;
    }
  }

  /** It leaves out those that are nearly due, which the broker gives to the group, and those without our due time. */
  async next(): Promise<PulsarDelivery[]> {
    const fetched = (await fetchSome(this.#reader)).map((raw) => new PulsarDelivery(raw, this.#group));
    return fetched.filter(({ envelope, stored, storedAt, position }) => {
      const isWaiting = envelope !== undefined && storedAt + Number(stored?.DELAY_TIME) > Date.now() + HOLD_MS;
      return isWaiting && !covers(this.#acknowledged[Math.max(position.partition, 0)] ?? [], position);
    });
  }

  /** A retry that falls due during the sweep arrives both ways. */
  isDuplicate({ stored, address }: PulsarDelivery): boolean {
    if (stored?.DELAY_TIME === undefined) return false;
    if (this.#handedOver.has(address)) return true;
    this.#handedOver.add(address);
    return false;
  }

  close(): Promise<void> {
    return leave(this.#reader);
  }
}

/** Deletes our subscription, which would otherwise keep every retry stored. One left by a kill goes after the next sweep. */
async function leave(reader: Consumer): Promise<void> {
  await reader.unsubscribe().catch(() => {});
  await reader.close().catch(() => {});
}
