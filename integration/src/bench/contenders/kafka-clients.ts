// The fastest bare clients. Their producers wait for all replicas, as ours does. They have no retries.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Batch } from 'kafkajs';
import { Slots } from '../by-hand.ts';
import type { Contender } from '../contender.ts';
import { installClients } from './kafka-install.ts';

// The runner installs them, and the contenders' processes inherit the folder.
process.env.BENCH_KAFKA_CLIENTS ??= await installClients();
const load = createRequire(join(process.env.BENCH_KAFKA_CLIENTS, 'package.json'));

const ALL_REPLICAS = -1;
const FETCH_WAIT_MS = 100;
const READ_AHEAD = 2000;
const NO_RETRIES = { fail10: 0, fail100: 0 };
const ignore = (): void => {};

/** It is not idempotent, which would allow it one open request instead of five. It commits what it has fetched. */
export const platformatic: Contender = {
  name: '@platformatic/kafka',
  role: 'peer',
  sizes: { ...NO_RETRIES, publish1: 4000 },
  async consume(job) {
    const { Consumer } = load('@platformatic/kafka');
    const consumer = new Consumer({ clientId: 'peer', bootstrapBrokers: [new URL(job.url).host], groupId: job.group });
    const stream: Readable & { close(): Promise<void> } = await consumer.consume({
      topics: [job.source],
      mode: 'committed',
      fallbackMode: 'earliest',
      autocommit: 100,
      maxWaitTime: FETCH_WAIT_MS,
    });
    const slots = new Slots(job);
    let received = 0;
    stream.on('data', ({ value }) => {
      slots.run(value, ignore);
      if (++received % READ_AHEAD > 0) return;
      stream.pause();
      void slots.below(READ_AHEAD).then(() => stream.resume());
    });
    return () => stream.close().then(() => consumer.close());
  },
  async publisher({ url, source: topic }) {
    const { Producer, stringSerializers: serializers } = load('@platformatic/kafka');
    const options = { clientId: 'peer', bootstrapBrokers: [new URL(url).host], serializers, acks: ALL_REPLICAS };
    const producer = new Producer(options);
    return {
      send: (bodies) => producer.send({ messages: bodies.map((value) => ({ topic, value })) }),
      stop: () => producer.close(),
    };
  },
};

function confluentAt(url: string) {
  const { KafkaJS } = load('@confluentinc/kafka-javascript');
  return new KafkaJS.Kafka({ kafkaJS: { brokers: [new URL(url).host], logLevel: KafkaJS.logLevel.NOTHING } });
}

export const confluent: Contender = {
  name: '@confluentinc/kafka-javascript',
  role: 'peer',
  sizes: { ...NO_RETRIES, publish: 40_000, publish1: 30_000 },
  async consume(job) {
    const consumer = confluentAt(job.url).consumer({
      'js.consumer.max.batch.size': -1,
      // By default it waits a second whenever its queue of fetched records has been full.
      'fetch.queue.backoff.ms': 10,
      kafkaJS: { groupId: job.group, fromBeginning: true, maxWaitTimeInMs: FETCH_WAIT_MS },
    });
    await consumer.connect();
    await consumer.subscribe({ topics: [job.source] });
    const slots = new Slots(job);
    await consumer.run({
      eachBatch({ batch }: { batch: Batch }) {
        for (const { value } of batch.messages) slots.run(value as Buffer, ignore);
        return slots.below(READ_AHEAD);
      },
    });
    return () => consumer.disconnect();
  },
  async publisher({ url, source: topic }) {
    // Its documentation's setting for callers that await their sends.
    const producer = confluentAt(url).producer({ 'linger.ms': 1, kafkaJS: { acks: ALL_REPLICAS } });
    await producer.connect();
    return {
      send: (bodies) => producer.send({ topic, messages: bodies.map((value) => ({ value })) }),
      stop: () => producer.disconnect(),
    };
  },
};
