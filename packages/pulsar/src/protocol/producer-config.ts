import { notProvisioned } from '@redeliver/core/driver';
import type { ProducerConfig } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import type { Settings } from '../options.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { forClient, knownSchema } from './schemas.ts';

function common({ settings }: Connection, topic: string, batched: boolean): ProducerConfig {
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
  };
}

/** Whether these producers need something that only the client can do. */
export function needsClient({ config, producer = {} }: Settings, configs: readonly ProducerConfig[]): boolean {
  return !!config?.authentication || Object.keys(producer).length > 0 || configs.some(({ schema }) => schema);
}

export async function sourceProducer(
  connection: Connection,
  topic: string,
  batched: boolean,
  signal: AbortSignal,
): Promise<ProducerConfig[]> {
  // The client would create a topic that is missing.
  if ((await connection.admin.exists(topic, undefined, signal)) === false) throw notProvisioned(`Topic ${topic}`);
  return [common(connection, topic, batched)];
}

/**
 * For retries and dead letters, the best first. A copy declares its source's schema, so that typed consumers can read
 * it. Where the broker will not register that, it declares the schema that the topic has, or else none.
 */
export async function copyProducer(
  connection: Connection,
  source: string,
  place: TopicSubscription,
  batched: boolean,
  signal: AbortSignal,
): Promise<ProducerConfig[]> {
  const { admin, settings } = connection;
  const [ofSource, ofTopic] = await Promise.all([
    knownSchema(admin, source, signal),
    knownSchema(admin, place.topic, signal),
    admin.require(place, signal),
  ]);
  const schemas = [
    settings.producer?.schema,
    ofSource && forClient(ofSource),
    settings.consumer?.schema,
    ofTopic && forClient(ofTopic),
  ].filter((schema) => schema !== undefined);
  // A full-size body needs chunks to fit with the envelope. Other consumers of a source may not expect any.
  const config = { ...common(connection, place.topic, batched), chunkingEnabled: !batched };
  return [...schemas, undefined].map((schema) => ({ ...config, schema }));
}
