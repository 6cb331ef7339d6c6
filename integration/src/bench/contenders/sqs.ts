import {
  type BatchResultErrorEntry,
  type ChangeMessageVisibilityBatchRequest,
  type DeleteMessageBatchRequest,
  type ReceiveMessageRequest,
  type ReceiveMessageResult,
  type SendMessageBatchRequest,
  SQS,
} from '@aws-sdk/client-sqs';
import aws4 from 'aws4';
import { Consumer } from 'sqs-consumer';
import { type Message, Squiss } from 'squiss-ts';
import { Pool } from 'undici';
import { gather, loops, Slots, slices, times } from '../by-hand.ts';
import { type Contender, redeliver, type Suite, type Target } from '../contender.ts';
import { CONCURRENCY, RETRY_MS } from '../workloads.ts';

const BATCH = 10;
const RETRY_SECONDS = RETRY_MS / 1000;

function addressOf({ url, source }: Target) {
  const { username: accessKeyId, password: secretAccessKey, hostname: region, searchParams } = new URL(url);
  const endpoint = searchParams.get('endpoint') as string;
  return {
    endpoint,
    region,
    credentials: { accessKeyId, secretAccessKey },
    queueUrl: `${endpoint}/000000000000/${source}`,
  };
}

/** Every contender's client has the settings that save the SDK's CPU time. */
function open(target: Target): { sqs: SQS; queueUrl: string } {
  const { queueUrl, ...address } = addressOf(target);
  const sqs = new SQS({
    ...address,
    useQueueUrlAsEndpoint: false,
    cacheMiddleware: true,
    md5: false,
    requestHandler: { httpAgent: { keepAlive: true, maxSockets: 1000 } },
  });
  return { sqs, queueUrl };
}

type Batched = { Failed?: BatchResultErrorEntry[] | undefined };

function check({ Failed }: Batched): void {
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
  sizes: { publish1: 1500, noop: 5000, variable: 2000 },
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

/** The calls that a hand-tuned loop makes. */
interface Api {
  receiveMessage(input: ReceiveMessageRequest): Promise<ReceiveMessageResult>;
  deleteMessageBatch(input: DeleteMessageBatchRequest): Promise<Batched>;
  changeMessageVisibilityBatch(input: ChangeMessageVisibilityBatchRequest): Promise<Batched>;
  sendMessageBatch(input: SendMessageBatchRequest): Promise<Batched>;
  destroy(): void;
}

/** SQS's JSON protocol without the SDK, and so without its credential providers, clock correction or errors. */
function openWithoutSdk(target: Target): { sqs: Api; queueUrl: string } {
  const { endpoint, region, credentials, queueUrl } = addressOf(target);
  const { host } = new URL(endpoint);
  const pool = new Pool(endpoint);
  const call = (action: string) => async (input: object) => {
    const body = JSON.stringify(input);
    const unsigned = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `AmazonSQS.${action}` };
    const { headers } = aws4.sign({ host, service: 'sqs', region, body, headers: unsigned }, credentials);
    const answer = await pool.request({ method: 'POST', path: '/', body, headers: headers as Record<string, string> });
    if (answer.statusCode !== 200) throw new Error(await answer.body.text());
    return (await answer.body.json()) as object;
  };
  const sqs = {
    receiveMessage: call('ReceiveMessage'),
    deleteMessageBatch: call('DeleteMessageBatch'),
    changeMessageVisibilityBatch: call('ChangeMessageVisibilityBatch'),
    sendMessageBatch: call('SendMessageBatch'),
    destroy: () => void pool.destroy(),
  };
  return { sqs, queueUrl };
}

const loopOn = (open: typeof openWithoutSdk): Pick<Contender, 'consume' | 'publisher'> => ({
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
    // Callers that have one message each share requests.
    const share = gather<{ body: string; resolve(sent: Promise<void>): void }>(BATCH, 1, (calls) => {
      const sent = send(calls.map(({ body }) => body)).then(check);
      for (const { resolve } of calls) resolve(sent);
    });
    return {
      send: (bodies) =>
        bodies.length === 1
          ? new Promise<void>((resolve) => share({ body: bodies[0] as string, resolve }))
          : Promise.all(slices(bodies, BATCH).map((batch) => send(batch).then(check))),
      stop: async () => sqs.destroy(),
    };
  },
});

const handTuned: Contender = { name: 'hand-tuned', role: 'hand-tuned', ...loopOn(open) };
const withoutSdk: Contender = {
  name: 'undici and aws4',
  role: 'reference',
  sizes: { publish1: 0, variable: 0, fail10: 0, fail100: 0 },
  ...loopOn(openWithoutSdk),
};

export const suite: Suite = {
  // ElasticMQ rebuilds a queue for each retry, so the failing backlogs are short.
  sizes: { publish: 16_000, publish1: 12_000, noop: 14_000, variable: 5000, fail10: 3000, fail100: 2000 },
  contenders: [redeliver('sqs'), sqsConsumer, squiss, handTuned, withoutSdk],
  awaitsAcks: true,
};
