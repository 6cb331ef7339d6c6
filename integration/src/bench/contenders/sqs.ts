import { type BatchResultErrorEntry, SQS } from '@aws-sdk/client-sqs';
import { Consumer } from 'sqs-consumer';
import { type Message, Squiss } from 'squiss-ts';
import { gather, loops, Slots, slices, times } from '../by-hand.ts';
import { type Contender, redeliver, type Suite, type Target } from '../contender.ts';
import { CONCURRENCY, RETRY_MS } from '../workloads.ts';

const BATCH = 10;
const RETRY_SECONDS = RETRY_MS / 1000;

/** Every contender's client has the settings that save the SDK's CPU time. */
function open({ url, source }: Target): { sqs: SQS; queueUrl: string } {
  const { username, password, hostname, searchParams } = new URL(url);
  const endpoint = searchParams.get('endpoint') as string;
  const sqs = new SQS({
    endpoint,
    region: hostname,
    credentials: { accessKeyId: username, secretAccessKey: password },
    useQueueUrlAsEndpoint: false,
    cacheMiddleware: true,
    md5: false,
    requestHandler: { httpAgent: { keepAlive: true, maxSockets: 1000 } },
  });
  return { sqs, queueUrl: `${endpoint}/000000000000/${source}` };
}

function check({ Failed }: { Failed?: BatchResultErrorEntry[] | undefined }): void {
  if (Failed?.length) throw new Error(Failed[0]?.Message);
}

/** An instance has one poll open, and handles the ten messages that it brings. */
const sqsConsumer: Contender = {
  name: 'sqs-consumer',
  role: 'peer',
  sizes: { noop: 1000, variable: 450, fail10: 1500 },
  async consume(job) {
    const { sqs, queueUrl } = open(job);
    const consumers = times(CONCURRENCY / BATCH, () =>
      Consumer.create({
        sqs,
        queueUrl,
        batchSize: BATCH,
        // The batch handler deletes ten in one call. What it does not return comes back when its visibility ends.
        async handleMessageBatch(messages) {
          const results = await Promise.allSettled(messages.map(async ({ Body }) => job.handle(Body as string)));
          const Entries = messages
            .filter((_, index) => results[index]?.status === 'rejected')
            .map(({ MessageId, ReceiptHandle }) => ({
              Id: MessageId,
              ReceiptHandle,
              VisibilityTimeout: RETRY_SECONDS,
            }));
          if (Entries.length > 0) void sqs.changeMessageVisibilityBatch({ QueueUrl: queueUrl, Entries }).then(check);
          return messages.filter((_, index) => results[index]?.status === 'fulfilled');
        },
      }),
    );
    for (const consumer of consumers) consumer.on('message_processed', () => job.acked?.()).start();
    return async () => {
      for (const consumer of consumers) consumer.stop({ abort: true });
    };
  },
};

function squissFor(target: Target): Squiss {
  const { sqs, queueUrl } = open(target);
  return new Squiss({ SQS: sqs as never, queueUrl, maxInFlight: BATCH, deleteWaitMs: 50 });
}

/** An instance has one poll open, so five with ten slots each are faster than one with fifty. */
const squiss: Contender = {
  name: 'squiss-ts',
  role: 'peer',
  sizes: { variable: 2000 },
  async consume(job) {
    const instances = times(CONCURRENCY / BATCH, () => squissFor(job));
    const run = async (message: Message): Promise<void> => {
      try {
        await job.handle(message.body);
      } catch {
        message.keep();
        return message.changeVisibility(RETRY_SECONDS);
      }
      await message.del();
      job.acked?.();
    };
    await Promise.all(instances.map((instance) => instance.on('message', run).start()));
    return () => Promise.all(instances.map((instance) => instance.stop()));
  },
  async publisher(target) {
    // It would ask for the queue's size limit, which ElasticMQ does not report.
    const instance = Object.assign(squissFor(target), { getQueueMaximumMessageSize: async () => 2 ** 20 });
    return { send: (bodies) => instance.sendMessages(bodies).then(check), stop: async () => {} };
  },
};

const handTuned: Contender = {
  name: 'hand-tuned',
  role: 'hand-tuned',
  async consume(job) {
    const { sqs, queueUrl: QueueUrl } = open(job);
    const slots = new Slots(job);
    const entries = (handles: string[], more?: object) =>
      handles.map((ReceiptHandle, index) => ({ Id: `${index}`, ReceiptHandle, ...more }));
    const remove = gather<string>(BATCH, 20, async (handles) => {
      check(await sqs.deleteMessageBatch({ QueueUrl, Entries: entries(handles) }));
      job.acked?.(handles.length);
    });
    const retry = gather<string>(BATCH, 20, async (handles) => {
      const Entries = entries(handles, { VisibilityTimeout: RETRY_SECONDS });
      check(await sqs.changeMessageVisibilityBatch({ QueueUrl, Entries }));
    });
    const stop = loops(25, async () => {
      await slots.below(CONCURRENCY);
      const { Messages = [] } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: BATCH, WaitTimeSeconds: 20 });
      for (const { Body, ReceiptHandle } of Messages) {
        slots.run(Body as string, (error) => (error ? retry : remove)(ReceiptHandle as string));
      }
    });
    return async () => {
      stop();
      sqs.destroy();
    };
  },
  async publisher(target) {
    const { sqs, queueUrl: QueueUrl } = open(target);
    const send = (batch: string[]) =>
      sqs.sendMessageBatch({ QueueUrl, Entries: batch.map((MessageBody, index) => ({ Id: `${index}`, MessageBody })) });
    return {
      send: (bodies) => Promise.all(slices(bodies, BATCH).map((batch) => send(batch).then(check))),
      stop: async () => sqs.destroy(),
    };
  },
};

export const suite: Suite = {
  // ElasticMQ rebuilds a queue for each retry, so the failing backlogs are short.
  sizes: { publish: 8000, noop: 6000, variable: 5000, fail10: 3000, fail100: 2000 },
  contenders: [redeliver('sqs'), sqsConsumer, squiss, handTuned],
  awaitsAcks: true,
};
