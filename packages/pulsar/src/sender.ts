import { type Destination, DONE, notProvisioned, type Outgoing, type Result, resultOf } from '@redeliver/core/driver';
import type { Producer, ProducerConfig, ProducerMessage } from 'pulsar-client';
import type { Connection } from './connection.ts';
import { ASK_EARLY_MS } from './consume/timing.ts';
import { classify, isBusy } from './errors.ts';
import { fullName, type TopicSubscription, topicsOf } from './topology/names.ts';
import { encode, sizeOf, UNREADABLE, unreadable } from './wire.ts';

/** The client's default size of a batch. A batching producer cannot chunk, so larger messages take another. */
const BATCH_BYTES = 128 * 1024;
/** How much the client gets at once. It copies every message, and has no limit of its own on memory. */
const RUN = { count: 5000, bytes: 16 * 1024 * 1024 };

interface Run {
  readonly batched: boolean;
  readonly messages: ProducerMessage[];
  bytes: number;
}

const isWhole = ({ properties }: Outgoing): boolean => !properties?.[UNREADABLE];

export async function send(
  connection: Connection,
  to: Destination,
  messages: readonly Outgoing[],
  signal: AbortSignal,
): Promise<Result[]> {
  if (messages.every(isWhole)) return store(connection, to, messages, signal);
  const stored = (await store(connection, to, messages.filter(isWhole), signal)).values();
  return messages.map((each) => (isWhole(each) ? (stored.next().value as Result) : resultOf(unreadable(each.id))));
}

async function store(
  connection: Connection,
  to: Destination,
  messages: readonly Outgoing[],
  signal: AbortSignal,
): Promise<Result[]> {
  const topics = to.kind === 'source' ? undefined : topicsOf(to.route);
  const place = topics?.[to.kind === 'inbox' ? 'retry' : 'deadLetters'];
  const topic = to.kind === 'source' ? fullName(to.source) : (place as TopicSubscription).topic;
  if (place && to.kind === 'dead-letters') await keepDeadLetters(connection, place, signal);

  // A nack returns a whole batch, and the broker counts a batch of dead letters as one.
  const mayBatch = to.kind !== 'dead-letters' && !connection.settings.native;
  // A delay would let a key's later messages pass.
  const mayDelay = to.kind === 'inbox' && to.route.ordering !== 'key';
  const now = Date.now();
  const runs: Run[] = [];
  for (const message of messages) {
    // A first attempt from another broker is no retry, and each property costs the client a fifth of a send.
    const isNewHere = to.kind === 'inbox' && message.attempts === 0 && message.id === undefined;
    const encoded = encode(message, isNewHere ? undefined : topics?.source);
    if (mayDelay && message.waitMs > ASK_EARLY_MS) encoded.deliverAt = now + message.waitMs - ASK_EARLY_MS;
    const bytes = sizeOf(encoded.data, encoded.properties);
    const batched = mayBatch && bytes < BATCH_BYTES;
    const run = runs.at(-1);
    if (run?.batched === batched && run.messages.length < RUN.count && run.bytes < RUN.bytes) {
      run.messages.push(encoded);
      run.bytes += bytes;
    } else runs.push({ batched, messages: [encoded], bytes });
  }

  // One run after another, since the two producers keep no order between them.
  const results: Result[] = [];
  try {
    for (const run of runs) {
      const prepare = (within: AbortSignal): Promise<ProducerConfig> =>
        configure(connection, topic, place, run.batched, within);
      const producer = await connection.producer(`${to.kind} ${run.batched} ${topic}`, prepare, signal);
      const sent = await connection.call(topic, sendRun(connection, topic, producer, run), signal);
      results.push(...sent);
      // Going on would store a key's later messages before those that core sends again.
      for (const result of sent) if (result.status === 'failed' && result.transient) throw result.cause;
    }
  } catch (error) {
    while (results.length < messages.length) results.push(resultOf(error));
  }
  return results;
}

const done = (): Result => DONE;

function sendRun(connection: Connection, topic: string, producer: Producer, run: Run): Promise<Result[]> {
  const failed = (error: unknown): Result => resultOf(classify(error, connection.name, topic));
  const sent = run.messages.map((message) => producer.send(message).then(done, failed));
  // Each send reports its own failure.
  if (run.batched) producer.flush().catch(() => {});
  return Promise.all(sent);
}

async function configure(
  { admin, settings }: Connection,
  topic: string,
  place: TopicSubscription | undefined,
  batched: boolean,
  signal: AbortSignal,
): Promise<ProducerConfig> {
  // The client would create a topic that is missing.
  if (place) await admin.require(place, signal);
  else if ((await admin.exists(topic, undefined, signal)) === false) throw notProvisioned(`Topic ${topic}`);
  return {
    // The Java client's default, so that both send a key to the same partition.
    hashingScheme: 'JavaStringHash',
    ...settings.producer,
    topic,
    messageRoutingMode: 'RoundRobinDistribution',
    maxPendingMessages: 1_000_000,
    maxPendingMessagesAcrossPartitions: 1_000_000,
    batchingEnabled: batched,
    // A KeyShared subscription gives a whole batch to the consumer of its first key.
    batchingType: 'KeyBasedBatching',
    // A full-size body needs chunks to fit with the envelope. Other consumers of a source may not expect any.
    chunkingEnabled: !batched && place !== undefined,
  };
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
