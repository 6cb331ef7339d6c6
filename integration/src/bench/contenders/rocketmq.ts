import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { credentials, Metadata } from '@grpc/grpc-js';
import { batched } from '@redeliver/core/internal';
import durations from 'google-protobuf/google/protobuf/duration_pb.js';
import timestamps from 'google-protobuf/google/protobuf/timestamp_pb.js';
import { ConsumeResult, Producer, PushConsumer } from 'rocketmq-client-nodejs';
import model from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/definition_pb.js';
import service from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_grpc_pb.js';
import requests from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_pb.js';
import { gather, loops, Slots } from '../by-hand.ts';
import { type Contender, redeliver, type Suite, type Target } from '../contender.ts';
import { RETRY_MS } from '../workloads.ts';

const quiet = (): void => {};
const clientOptions = ({ url }: Target) => ({
  endpoints: new URL(url).host,
  namespace: '',
  requestTimeout: 20_000,
  logger: { info: quiet, warn: quiet, error: quiet },
});

/** It has no limit on concurrency and no setting for the backoff, so it is given the slots and the wait. */
const official: Contender = {
  name: 'PushConsumer, Producer',
  role: 'peer',
  sizes: { publish: 3000, noop: 3000, fail10: 3000, fail100: 2000 },
  async consume(job) {
    const slots = new Slots(job);
    const consumer = new PushConsumer({
      ...clientOptions(job),
      consumerGroup: job.group,
      subscriptions: new Map([[job.source, '*']]),
      // A full cache stops it for a second.
      maxCacheMessageCount: 100_000,
      maxCacheMessageSizeInBytes: 2 ** 30,
      messageListener: {
        consume: async ({ body }) => ((await slots.attempt(body)) ? ConsumeResult.FAILURE : ConsumeResult.SUCCESS),
      },
    });
    consumer.getRetryPolicy = () => ({ getMaxAttempts: () => 5, getNextAttemptDelay: () => RETRY_MS }) as never;
    const ack = consumer.ackMessageViaRpc.bind(consumer);
    consumer.ackMessageViaRpc = (...request) => ack(...request).finally(() => job.acked?.());
    await consumer.startup();
    return () => consumer.shutdown();
  },
  async publisher(target) {
    const producer = new Producer({ ...clientOptions(target), topic: target.source });
    await producer.startup();
    return {
      send: (bodies) =>
        Promise.all(bodies.map((body) => producer.send({ topic: target.source, body: Buffer.from(body) }))),
      stop: () => producer.shutdown(),
    };
  },
};

type Answer = { getStatus(): model.Status | undefined };

const resource = (name: string) => new model.Resource().setName(name);
const seconds = (count: number) => new durations.Duration().setSeconds(count);

function open({ url }: Target) {
  const client = new service.MessagingServiceClient(new URL(url).host, credentials.createInsecure());
  const metadata = new Metadata();
  metadata.set('x-mq-client-id', randomUUID());
  metadata.set('x-mq-language', 'HTTP');
  async function call(
    method: 'sendMessage' | 'ackMessage' | 'changeInvisibleDuration' | 'queryRoute',
    request: object,
  ) {
    const unary = client[method] as (a: object, b: Metadata, c: (error: unknown, reply: Answer) => void) => void;
    const reply = await promisify(unary).call(client, request, metadata);
    if (reply.getStatus()?.getCode() !== model.Code.OK) throw new Error(reply.getStatus()?.getMessage());
    return reply;
  }
  return { client, metadata, call };
}

/** On the client's generated stubs. */
const handTuned: Contender = {
  name: 'hand-tuned',
  role: 'hand-tuned',
  async consume(job) {
    const { client, metadata, call } = open(job);
    const [topic, group] = [resource(job.source), resource(job.group)];
    const everything = new model.FilterExpression().setType(model.FilterType.TAG).setExpression('*');
    const subscription = new model.Subscription().setGroup(group);
    subscription.addSubscriptions().setTopic(topic).setExpression(everything);
    const settings = new model.Settings().setClientType(model.ClientType.SIMPLE_CONSUMER).setSubscription(subscription);
    const session = client.telemetry(metadata).on('error', quiet);
    session.write(new requests.TelemetryCommand().setSettings(settings.setRequestTimeout(seconds(3))));
    await once(session, 'data');

    const endpoints = new model.Endpoints().setScheme(model.AddressScheme.IPV4);
    endpoints
      .addAddresses()
      .setHost(new URL(job.url).hostname)
      .setPort(Number(new URL(job.url).port));
    const route = await call('queryRoute', new requests.QueryRouteRequest().setTopic(topic).setEndpoints(endpoints));
    const poll = new requests.ReceiveMessageRequest()
      .setGroup(group)
      .setMessageQueue((route as requests.QueryRouteResponse).getMessageQueuesList()[0]?.setId(-1))
      .setFilterExpression(everything)
      .setBatchSize(32)
      .setInvisibleDuration(seconds(30))
      .setLongPollingTimeout(seconds(5));

    const ack = gather<model.SystemProperties>(128, 5, async (all) => {
      const request = new requests.AckMessageRequest().setGroup(group).setTopic(topic);
      for (const one of all)
        request
          .addEntries()
          .setMessageId(one.getMessageId())
          .setReceiptHandle(one.getReceiptHandle() ?? '');
      await call('ackMessage', request);
      job.acked?.(all.length);
    });
    const retry = (one: model.SystemProperties) => {
      const request = new requests.ChangeInvisibleDurationRequest().setGroup(group).setTopic(topic);
      request.setMessageId(one.getMessageId()).setReceiptHandle(one.getReceiptHandle() ?? '');
      return call('changeInvisibleDuration', request.setInvisibleDuration(seconds(RETRY_MS / 1000)));
    };
    const slots = new Slots(job);
    const stop = loops(4, async () => {
      await slots.below(128);
      const replies = client.receiveMessage(poll, metadata, { deadline: Date.now() + 20_000 });
      replies.on('data', (reply: requests.ReceiveMessageResponse) => {
        const message = reply.getMessage();
        if (!message) return;
        const { buffer, byteOffset, length } = message.getBody_asU8();
        const system = message.getSystemProperties() as model.SystemProperties;
        slots.run(Buffer.from(buffer, byteOffset, length), (error) => (error ? retry : ack)(system));
      });
      await once(replies, 'end');
    });
    return async () => {
      stop();
      session.cancel();
      client.close();
    };
  },
  async publisher(target) {
    const { client, call } = open(target);
    const topic = resource(target.source);
    const send = (bodies: string[]) => {
      const request = new requests.SendMessageRequest();
      const now = timestamps.Timestamp.fromDate(new Date());
      for (const body of bodies) {
        const system = new model.SystemProperties().setMessageId(randomUUID()).setBornTimestamp(now);
        request.addMessages().setTopic(topic).setSystemProperties(system).setBody(Buffer.from(body));
      }
      return call('sendMessage', request);
    };
    const sendOne = batched({ size: 128, concurrent: 4 }, (bodies: string[]) => send(bodies).then(() => bodies));
    return {
      send: (bodies) => (bodies.length === 1 ? sendOne(bodies[0] as string) : send(bodies)),
      stop: async () => client.close(),
    };
  },
};

export const suite: Suite = {
  sizes: { publish: 70_000, publish1: 30_000, noop: 12_000, variable: 5500, fail10: 8000, fail100: 3000 },
  contenders: [redeliver('rocketmq'), official, handTuned],
  isLog: true,
  awaitsAcks: true,
};
