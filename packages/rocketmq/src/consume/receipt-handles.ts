import type { LogRecord } from '../protocol/records.ts';
import { retryTopics } from '../topology/names.ts';
import type { Leased } from './delivery.ts';
import type { PollTarget } from './group-client.ts';

// A receipt handle has these fields, separated by spaces: the first offset of its pop in that queue, the pop's time,
// the invisibility, the revive queue, the kind of topic (0, or 1 and 2 for the two retry topics), the broker, the
// queue, and the offset there and in the commit log. Ours are as the proxy writes them, so that it can renew and
// release them.

/** An ordered pop has this in place of a revive queue. */
const ORDERED = '999';

/** Where a delivery is stored. */
export interface HandleFields {
  readonly ordered: boolean;
  readonly kind: number;
  readonly broker: string;
  readonly queueId: number;
  readonly offset: number;
  readonly position: number;
}

export function readHandle(handle: string): HandleFields {
  const [, , , revive, kind, broker = '', ...numbers] = handle.split(' ');
  const [queueId = 0, offset = 0, position = 0] = numbers.map(Number);
  return { ordered: revive === ORDERED, kind: Number(kind), broker, queueId, offset, position };
}

/** The handle of each record of one pop, from the fields of its reply. */
export function handlesFor(
  group: string,
  { topic, broker }: Pick<PollTarget, 'topic' | 'broker'>,
  { popTime, invisibleTime, reviveQid, startOffsetInfo = '' }: Readonly<Record<string, string>>,
): (record: Pick<LogRecord, 'topic' | 'queueId' | 'offset' | 'position' | 'properties'>) => string {
  const kinds = [topic, ...retryTopics(group, topic)];
  const starts = new Map(
    startOffsetInfo.split(';').map((entry) => {
      const [kind, queueId, start] = entry.split(' ');
      return [`${kind} ${queueId}`, start];
    }),
  );
  return ({ topic: itsTopic, queueId, offset, position, properties }) => {
    // The broker may return a retry under its original topic, and then puts the handle in POP_CK. A POP_CK with another
    // pop time was copied from an earlier delivery.
    const own = properties.get('POP_CK');
    if (own?.split(' ')[1] === popTime) return `${own} ${position}`;
    const kind = Math.max(kinds.indexOf(itsTopic), 0);
    const start = starts.get(`${kind} ${queueId}`) ?? offset;
    return `${start} ${popTime} ${invisibleTime} ${reviveQid} ${kind} ${broker} ${queueId} ${offset} ${position}`;
  };
}

/** One entry of a batch ack: the messages that one pop took from one queue. */
export interface Ack<D> {
  readonly broker: string;
  readonly deliveries: readonly D[];
  /** As the broker reads it, with a bit for each offset after the pop's first. */
  readonly entry: object;
}

export function acksFor<D extends Pick<Leased, 'topic' | 'handle'>>(group: string, all: readonly D[]): Ack<D>[] {
  const pops: { topic: string; prefix: string; deliveries: D[] }[] = [];
  for (const delivery of all) {
    const { topic, handle } = delivery;
    // A pop's messages mostly come together, and one that is split only takes more entries.
    const last = pops.at(-1);
    if (last?.topic === topic && handle.slice(0, last.prefix.length) === last.prefix) last.deliveries.push(delivery);
    else pops.push({ topic, prefix: `${handle.split(' ', 7).join(' ')} `, deliveries: [delivery] });
  }
  return pops.map(({ topic, prefix, deliveries }) => {
    const fields = prefix.split(' ');
    const [so, pt, it, rq, kind, , q] = fields.map(Number);
    const distances = deliveries.map(({ handle }) => Number.parseInt(handle.slice(prefix.length), 10) - Number(so));
    const bits = Buffer.alloc((Math.max(...distances) >> 3) + 1);
    for (const distance of distances) bits[distance >> 3] = bits.readUInt8(distance >> 3) | (1 << (distance & 7));
    const entry = { c: group, t: topic, r: String(kind), so, q, rq, pt, it, b: bits.toString('base64') };
    return { broker: fields[5] as string, deliveries, entry };
  });
}
