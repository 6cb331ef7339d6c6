import { type Destination, DONE, type Outgoing, RedeliverError, type Result, resultOf } from '@redeliver/core/driver';
import { withDeadline } from '@redeliver/core/internal';
import type { Producer, ProducerConfig, ProducerMessage } from 'pulsar-client';
import type { Connection } from './connection.ts';
import { ASK_EARLY_MS, HOLD_MS } from './consume/timing.ts';
import { classify, isBusy } from './errors.ts';
import { OPERATION_TIMEOUT_MS } from './protocol/clients.ts';
import { longestParkMs, parkMs } from './protocol/delays.ts';
import { DirectProducer } from './protocol/direct-producer.ts';
import { BATCH } from './protocol/entries.ts';
import { copyProducer, needsClient, sourceProducer } from './protocol/producer-config.ts';
import type { ProducerSpec } from './protocol/producers.ts';
import { fullName, type TopicSubscription, topicsOf } from './topology/names.ts';
import { encode, sizeOf, UNREADABLE, unreadable } from './wire.ts';

/** How much a producer gets at once. It copies every message, and has no limit of its own on memory. */
const SEGMENT = { count: 5000, bytes: 16 * 1024 * 1024 };

/** Consecutive messages for the same producer. */
interface Segment {
  readonly batched: boolean;
  readonly messages: ProducerMessage[];
  bytes: number;
}

/** A destination, by its topics. */
interface Target {
  readonly topic: string;
  /** For a retry or a dead letter: where it goes, and where it came from. */
  readonly copy?: { readonly to: TopicSubscription; readonly from: TopicSubscription };
}

function targetOf(to: Destination): Target {
  if (to.kind === 'source') return { topic: fullName(to.source) };
  const { source, retry, deadLetters } = topicsOf(to.route);
  const place = to.kind === 'inbox' ? retry : deadLetters;
  return { topic: place.topic, copy: { to: place, from: source } };
}

export function producerSpec(
  connection: Connection,
  to: Destination,
  batched: boolean,
): ProducerSpec<Producer | DirectProducer> {
  const { topic, copy } = targetOf(to);
  const { settings, clients, name } = connection;
  const configure = (signal: AbortSignal): Promise<ProducerConfig[]> =>
    copy
      ? copyProducer(connection, copy.from.topic, copy.to, batched, signal)
      : sourceProducer(connection, topic, batched, signal);
  return {
    key: `${copy?.from.topic} ${batched} ${topic}`,
    topic,
    async create(closed) {
      await clients.get(closed);
      const configs = await withDeadline(OPERATION_TIMEOUT_MS, closed, configure);
      return clients.host && batched && !needsClient(settings, configs)
        ? DirectProducer.create(settings, clients.host, topic, name, closed)
        : connection.createProducer(configs);
    },
  };
}

export async function send(
  connection: Connection,
  to: Destination,
  messages: readonly Outgoing[],
  signal: AbortSignal,
): Promise<Result[]> {
  const target = targetOf(to);
  // At start, `inspect` has checked the broker's limit on delays against the policy's own waits.
  const waitsLonger = to.kind === 'inbox' && messages.some(({ waitMs }) => waitMs > to.route.longestWaitMs);
  const longestMs = waitsLonger
    ? await longestParkMs(connection.admin, target.topic, signal)
    : Number.POSITIVE_INFINITY;
  const refusalOf = ({ id, properties, waitMs }: Outgoing): Result | undefined => {
    if (properties?.[UNREADABLE]) return resultOf(unreadable(id));
    if (longestMs > ASK_EARLY_MS || waitMs <= HOLD_MS) return undefined;
    // With delayed delivery off, the copy would arrive at once and be sent to wait again, without end.
    return {
      status: 'refused',
      cause: new RedeliverError('WAIT_TOO_LONG', `Topic ${target.topic} delays no messages.`),
    };
  };
  const refusals = messages.map(refusalOf);
  const accepted = messages.filter((_, index) => !refusals[index]);
  if (target.copy && to.kind === 'dead-letters') await keepDeadLetters(connection, target.copy.to, signal);
  const segments = toSegments(connection, to, target, accepted, longestMs);
  const storeAll = (): Promise<Result[]> => store(connection, to, target.topic, segments, signal);
  const producer = segments.length === 1 ? String(segments[0]?.batched) : undefined;
  const stored = (
    await (target.copy ? storeAll() : connection.sendOrder.run(target.topic, producer, storeAll))
  ).values();
  return refusals.map((refusal) => refusal ?? (stored.next().value as Result));
}

function toSegments(
  connection: Connection,
  to: Destination,
  { copy }: Target,
  messages: readonly Outgoing[],
  longestMs: number,
): Segment[] {
  // A nack returns a whole batch, and the broker counts a batch of dead letters as one.
  const mayBatch = to.kind !== 'dead-letters' && !connection.settings.native;
  // A delay would let a key's later messages overtake this one.
  const mayDelay = to.kind === 'inbox' && to.route.ordering !== 'key';
  const now = Date.now();
  const segments: Segment[] = [];
  for (const message of messages) {
    // A backlog that is migrated from another broker holds no retries, so it needs none of Java's properties.
    const isNewHere = to.kind === 'inbox' && message.attempts === 0 && message.id === undefined && message.waitMs === 0;
    const waitMs = mayDelay ? parkMs(message.waitMs, longestMs) : 0;
    const encoded = encode(message, waitMs, isNewHere ? undefined : copy?.from);
    if (waitMs > ASK_EARLY_MS) encoded.deliverAt = now + waitMs - ASK_EARLY_MS;
    // With geo-replication each cluster handles the original, so the others must not get this one's retries.
    if (copy) encoded.disableReplication = true;
    const bytes = sizeOf(encoded.data, encoded.properties);
    // A batching producer cannot chunk, so larger messages take another.
    const batched = mayBatch && bytes < BATCH.bytes;
    const segment = segments.at(-1);
    if (segment?.batched === batched && segment.messages.length < SEGMENT.count && segment.bytes < SEGMENT.bytes) {
      segment.messages.push(encoded);
      segment.bytes += bytes;
    } else segments.push({ batched, messages: [encoded], bytes });
  }
  return segments;
}

/** One segment after another, since the two producers keep no order between them. */
async function store(
  connection: Connection,
  to: Destination,
  topic: string,
  segments: readonly Segment[],
  signal: AbortSignal,
): Promise<Result[]> {
  const results: Result[] = [];
  try {
    for (const segment of segments) {
      const sent = await connection.producers.use(producerSpec(connection, to, segment.batched), signal, (producer) =>
        connection.call(topic, sendSegment(connection, topic, producer, segment), signal),
      );
      results.push(...sent);
      // Going on would store a key's later messages before those that core sends again.
      for (const result of sent) if (result.status === 'failed' && result.transient) throw result.cause;
    }
  } catch (error) {
    const total = segments.reduce((sum, { messages }) => sum + messages.length, 0);
    while (results.length < total) results.push(resultOf(error));
  }
  return results;
}

const done = (): Result => DONE;

function sendSegment(
  connection: Connection,
  topic: string,
  producer: Producer | DirectProducer,
  segment: Segment,
): Promise<Result[]> {
  if (producer instanceof DirectProducer) return producer.sendAll(segment.messages);
  const failed = (error: unknown): Result => resultOf(classify(error, connection.name, topic));
  const sent = segment.messages.map((message) => producer.send(message).then(done, failed));
  // Each send reports its own failure.
  if (segment.batched) producer.flush().catch(() => {});
  return Promise.all(sent);
}

/**
 * Makes sure that the dead-letter topic has its subscription, without which the broker discards what it confirms.
 * Every write needs this, because a producer silently creates its topic again after somebody has deleted it.
 */
export async function keepDeadLetters(
  connection: Connection,
  place: TopicSubscription,
  signal: AbortSignal,
): Promise<void> {
  if (await connection.admin.require(place, signal)) return;
  try {
    const consumer = await connection.subscribe({ ...place, receiverQueueSize: 1 }, signal);
    await connection.call(place.topic, consumer.close(), signal);
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
}
