import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs, { type KafkaMessage, type Message } from 'kafkajs';
import asyncRetry from 'kafkajs-async-retry';
import { gather, Slots } from '../by-hand.ts';
import { type Contender, type Job, redeliver, type Suite, type Target } from '../contender.ts';
import { RETRY_MS } from '../workloads.ts';
import { confluent, platformatic } from './kafka-clients.ts';

const PARTITIONS = 6;

/** The producer waits for all replicas, which is kafkajs's default. */
async function open({ url }: Target) {
  const kafka = new kafkajs.Kafka({ brokers: [new URL(url).host], logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  return { kafka, producer };
}

async function join(job: Job, retryTopic: string) {
  const { kafka, producer } = await open(job);
  const admin = kafka.admin();
  if (!(await admin.listTopics()).includes(retryTopic)) {
    await admin.createTopics({ topics: [{ topic: retryTopic, numPartitions: PARTITIONS }], waitForLeaders: false });
    await sleep(500);
  }
  const consumer = kafka.consumer({ groupId: job.group, maxWaitTimeInMs: 100 });
  await consumer.subscribe({ topics: [job.source, retryTopic], fromBeginning: true });
  const stop = () => Promise.all([consumer, producer, admin].map((each) => each.disconnect()));
  return { consumer, producer, stop };
}

/** As its documentation has it, a partition runs one message at a time. `pooled` runs a whole batch through the slots. */
function asyncRetryPeer(pooled: boolean): Contender {
  return {
    name: pooled ? 'kafkajs-async-retry with a pool' : 'kafkajs-async-retry',
    role: 'peer',
    sizes: pooled ? { fail10: 25_000, fail100: 6000 } : { variable: 600, fail10: 12_000, fail100: 2400 },
    async consume(job) {
      const { consumer, producer, stop } = await join(job, `${job.group}-retry-1`);
      const config = { producer, groupId: job.group, retryDelays: [RETRY_MS / 1000] as [number], maxRetries: 1 };
      const slots = new Slots(job);
      const eachBatch = new asyncRetry.default(config).eachBatch(async ({ batch, messageFailureHandler }) => {
        const run = async (message: KafkaMessage): Promise<void> => {
          const error = await slots.attempt(message.value as Buffer);
          if (error) await messageFailureHandler(error, message);
        };
        if (pooled) await Promise.all(batch.messages.map(run));
        else for (const message of batch.messages) await run(message);
      });
      await consumer.run({ eachBatch, partitionsConsumedConcurrently: 2 * PARTITIONS });
      return stop;
    },
  };
}

const handTuned: Contender = {
  name: 'hand-tuned',
  role: 'hand-tuned',
  sizes: { publish: 40_000 },
  async consume(job) {
    const retryTopic = `${job.group}-retry`;
    const { consumer, producer, stop } = await join(job, retryTopic);
    const slots = new Slots(job);
    const copy = gather<[Message, () => void]>(500, 2, async (copies) => {
      await producer.send({ topic: retryTopic, messages: copies.map(([message]) => message) });
      for (const [, done] of copies) done();
    });
    const run = ({ key, value }: KafkaMessage, done: () => void): void =>
      slots.run(value as Buffer, (error) => {
        if (error) copy([{ key, value, headers: { due: `${Date.now() + RETRY_MS}`, error: error.message } }, done]);
        else done();
      });

    // A batch can be committed once it and all before it in its partition are finished.
    const tails = new Map<string, Promise<unknown>>();
    const finished = new Map<string, { topic: string; partition: number; offset: string }>();
    const commit = () => consumer.commitOffsets([...finished.values()]);
    await consumer.run({
      autoCommit: false,
      async eachBatch({ batch }) {
        const { topic, partition, messages } = batch;
        const ended = new Promise<void>((resolve) => {
          let left = messages.length;
          const done = () => --left === 0 && resolve();
          for (const message of messages) {
            const waitMs = topic === retryTopic ? Number(message.headers?.due) - Date.now() : 0;
            if (waitMs > 0) setTimeout(run, waitMs, message, done);
            else run(message, done);
          }
        });
        const [place, offset] = [`${topic} ${partition}`, `${Number(batch.lastOffset()) + 1}`];
        const tail = Promise.all([tails.get(place), ended]);
        tails.set(
          place,
          tail.then(() => finished.set(place, { topic, partition, offset })),
        );
        await slots.below(2000);
      },
    });
    const timer = setInterval(commit, 100);
    return async () => {
      clearInterval(timer);
      await Promise.all(tails.values());
      await commit();
      await stop();
    };
  },
  async publisher(target) {
    const { producer } = await open(target);
    const send = (bodies: string[]) =>
      producer.send({ topic: target.source, messages: bodies.map((value) => ({ value })) });
    const share = gather<[string, (sent: unknown) => void]>(100, 1, (calls) => {
      const sent = send(calls.map(([body]) => body));
      for (const [, resolve] of calls) resolve(sent);
    });
    return {
      send: (bodies) => (bodies.length > 1 ? send(bodies) : new Promise((sent) => share([bodies[0] as string, sent]))),
      stop: () => producer.disconnect(),
    };
  },
};

export const suite: Suite = {
  sizes: {
    publish: 200_000,
    publish1: 100_000,
    noop: 200_000,
    noop100B: 500_000,
    variable: 5500,
    fail10: 60_000,
    fail100: 20_000,
  },
  contenders: [redeliver('kafka'), platformatic, confluent, asyncRetryPeer(false), asyncRetryPeer(true), handTuned],
  loading: `partitions=${PARTITIONS}`,
  isLog: true,
};
