import Pulsar from 'pulsar-client';
import { gather, loops, Slots } from '../by-hand.ts';
import { type Contender, type Job, type Publisher, redeliver, type Suite, type Target } from '../contender.ts';
import { CONCURRENCY, RETRY_MS } from '../workloads.ts';

const open = ({ url }: Target): Pulsar.Client =>
  new Pulsar.Client({ serviceUrl: `pulsar://${new URL(url).host}`, logLevel: Pulsar.LogLevel.ERROR });

async function subscribe(job: Job, more?: Partial<Pulsar.ConsumerConfig>) {
  const client = open(job);
  const consumer = await client.subscribe({
    topic: job.source,
    subscription: job.group,
    subscriptionType: 'Shared',
    batchIndexAckEnabled: true,
    nAckRedeliverTimeoutMs: RETRY_MS,
    deadLetterPolicy: { deadLetterTopic: `${job.source}-${job.group}-DLQ`, maxRedeliverCount: 4 },
    ...more,
  });
  return { consumer, close: () => consumer.close().then(() => client.close()) };
}

async function settle(job: Job, message: Pulsar.Message, consumer: Pulsar.Consumer): Promise<void> {
  try {
    await job.handle(message.getData().toString());
    void consumer.acknowledge(message);
  } catch {
    consumer.negativeAcknowledge(message);
  }
}

async function publisher(target: Target, flushes: boolean): Promise<Publisher> {
  const client = open(target);
  const producer = await client.createProducer({
    topic: target.source,
    maxPendingMessages: 10_000,
    batchingMaxPublishDelayMs: 1,
  });
  // One flush for all the calls of a turn.
  let flush: NodeJS.Immediate | undefined;
  return {
    send(bodies) {
      clearImmediate(flush);
      if (flushes) flush = setImmediate(() => producer.flush());
      return Promise.all(bodies.map((body) => producer.send({ data: Buffer.from(body) })));
    },
    stop: () => producer.close().then(() => client.close()),
  };
}

/** The client runs a listener for one message at a time. */
const listener: Contender = {
  name: 'listener',
  role: 'peer',
  sizes: { noop: 10_000, variable: 75, fail10: 0, fail100: 0 },
  consume: async (job) => (await subscribe(job, { listener: (message, from) => settle(job, message, from) })).close,
};

const receiveLoops: Contender = {
  name: 'receive() loops',
  role: 'peer',
  async consume(job) {
    const { consumer, close } = await subscribe(job);
    const stop = loops(CONCURRENCY, async () => settle(job, await consumer.receive(), consumer));
    return () => {
      stop();
      return close();
    };
  },
  publisher: (target) => publisher(target, false),
};

/** Each nack restarts the client's timer, so nacks are held here and released in groups. */
const handTuned: Contender = {
  name: 'hand-tuned',
  role: 'hand-tuned',
  async consume(job) {
    const nAckRedeliverTimeoutMs = 100;
    const batchReceivePolicy = { maxNumMessages: 500, maxNumBytes: 2 ** 23, timeoutMs: 1 };
    const { consumer, close } = await subscribe(job, { nAckRedeliverTimeoutMs, batchReceivePolicy });
    const slots = new Slots(job);
    const nack = gather<Pulsar.Message>(Number.POSITIVE_INFINITY, 50, (messages) =>
      setTimeout(() => {
        for (const message of messages) consumer.negativeAcknowledge(message);
      }, RETRY_MS - nAckRedeliverTimeoutMs),
    );
    const stop = loops(1, async () => {
      const batch = await consumer.batchReceive();
      for (const message of batch.length > 0 ? batch : [await consumer.receive()]) {
        slots.run(message.getData(), (error) => (error ? nack(message) : consumer.acknowledge(message)));
      }
      await slots.below(500);
    });
    return () => {
      stop();
      return close();
    };
  },
  publisher: (target) => publisher(target, true),
};

export const suite: Suite = {
  sizes: { publish: 80_000, publish1: 50_000, noop: 30_000, variable: 5500, fail10: 24_000, fail100: 16_000 },
  contenders: [
    redeliver('pulsar'),
    { ...redeliver('pulsar', 'mode=native'), sizes: { publish: 0, noop: 0, variable: 0 } },
    listener,
    receiveLoops,
    handTuned,
  ],
  // That mode publishes without batches. A peer's nack would bring back the whole batch, and spoil its run.
  loading: 'mode=native',
  isLog: true,
};
