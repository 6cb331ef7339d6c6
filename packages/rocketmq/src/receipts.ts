import type { Leased } from './delivery.ts';
import type { Feed } from './member.ts';
import { retryTopics } from './names.ts';
import type { LogRecord } from './records.ts';

// A receipt handle is these, between spaces: the first offset of its pop in that queue, the pop's time, the invisibility,
// the revive queue, the kind of topic (0, or 1 and 2 for the two retry topics), the broker, the queue, and the offset
// there and in the commit log. Ours are as the proxy writes them, so that it can renew and release them.

/** The handle of each record of one pop, from the fields of its reply. */
export function handlesFor(
  group: string,
  { topic, broker }: Pick<Feed, 'topic' | 'broker'>,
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
    // A retry that the broker shows under its first topic brings its own. One from an earlier pop was only copied.
    const own = properties.get('POP_CK');
    if (own?.split(' ')[1] === popTime) return `${own} ${position}`;
    const kind = Math.max(kinds.indexOf(itsTopic), 0);
    const start = starts.get(`${kind} ${queueId}`) ?? offset;
    return `${start} ${popTime} ${invisibleTime} ${reviveQid} ${kind} ${broker} ${queueId} ${offset} ${position}`;
  };
}

export const brokerIn = (handle: string): string => handle.split(' ', 6)[5] as string;

/** The entries of a batch ack: one for each pop and queue, with a bit for each offset after the pop's first. */
export function acksFor(group: string, deliveries: readonly Pick<Leased, 'topic' | 'handle'>[]): object[] {
  const pops = new Map<string, { topic: string; fields: string[]; distances: number[] }>();
  for (const { topic, handle } of deliveries) {
    const fields = handle.split(' ');
    const name = `${topic} ${fields.slice(0, 7).join()}`;
    const pop = pops.get(name) ?? { topic, fields, distances: [] };
    pops.set(name, pop);
    pop.distances.push(Number(fields[7]) - Number(fields[0]));
  }
  return Array.from(pops.values(), ({ topic, fields, distances }) => {
    const [so, pt, it, rq, kind, , q] = fields.map(Number);
    const bits = Buffer.alloc((Math.max(...distances) >> 3) + 1);
    for (const distance of distances) bits[distance >> 3] = bits.readUInt8(distance >> 3) | (1 << (distance & 7));
    return { c: group, t: topic, r: String(kind), so, q, rq, pt, it, b: bits.toString('base64') };
  });
}
