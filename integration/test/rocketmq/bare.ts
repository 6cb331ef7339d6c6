// RocketMQ through the client's stubs and the admin protocol, with none of the driver's code.
import { createHmac, randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { credentials, Metadata } from '@grpc/grpc-js';
import timestamps from 'google-protobuf/google/protobuf/timestamp_pb.js';
import model from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/definition_pb.js';
import service from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_grpc_pb.js';
import requests from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_pb.js';

export interface Native {
  body: Uint8Array;
  id?: string | undefined;
  keys?: string[] | undefined;
  group?: string | undefined;
  tag?: string | undefined;
  headers?: Readonly<Record<string, string>> | undefined;
  traceContext?: string;
  compressed?: boolean;
}

export interface Stored {
  body: Buffer;
  properties: Record<string, string>;
}

interface Keys {
  accessKey: string;
  accessSecret: string;
}

interface Reply {
  code: number;
  remark?: string;
  extFields: Record<string, string>;
  body: Buffer;
}

function remoting(address: string) {
  const { hostname, port } = new URL(`tcp://${address}`);
  const socket = connect(Number(port), hostname).setNoDelay();
  const waiting = new Map<number, (reply: Reply) => void>();
  let unread = Buffer.alloc(0);
  let count = 0;
  socket.on('data', (data: Buffer) => {
    unread = Buffer.concat([unread, data]);
    while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE(0)) {
      const [end, bodyAt] = [4 + unread.readUInt32BE(0), 8 + unread.readUInt32BE(4)];
      const header = JSON.parse(unread.toString('utf8', 8, bodyAt));
      waiting.get(header.opaque)?.({ ...header, body: unread.subarray(bodyAt, end) });
      waiting.delete(header.opaque);
      unread = unread.subarray(end);
    }
  });
  socket.on('error', () => {});
  socket.on('close', () => {
    for (const answer of waiting.values()) answer({ code: 1, remark: 'closed', extFields: {}, body: Buffer.alloc(0) });
  });
  async function ask(code: number, fields: object, body: string | Buffer = ''): Promise<Reply> {
    const extFields = Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, String(value)]));
    const header = JSON.stringify({ code, language: 'JAVA', version: 0, opaque: ++count, flag: 0, extFields });
    const frame = Buffer.concat([Buffer.alloc(8), Buffer.from(header), Buffer.from(body)]);
    frame.writeUInt32BE(frame.length - 4, 0);
    frame.writeUInt32BE(header.length, 4);
    socket.write(frame);
    const reply = await new Promise<Reply>((resolve) => waiting.set(count, resolve));
    // The name server fails like this if a broker joins or leaves while it writes its answer.
    if (reply.remark?.includes('ConcurrentModificationException')) return ask(code, fields, body);
    if (reply.code === 1) throw new Error(`Request ${code} failed: ${reply.remark}`);
    return reply;
  }
  return { ask, socket };
}

/** A broker may restart, and both it and the name server drop a socket that has been idle for two minutes. */
export function reconnecting(address: string) {
  let current = remoting(address);
  const ask: typeof current.ask = (...request) => {
    if (!current.socket.writable) current = remoting(address);
    return current.ask(...request);
  };
  return { ask, close: () => current.socket.destroy() };
}

function readRecords(bytes: Buffer): Stored[] {
  const records = [];
  for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at)) {
    const topicAt = at + 88 + bytes.readUInt32BE(at + 84);
    const text = bytes.toString('utf8', topicAt + 3 + bytes.readUInt8(topicAt), at + bytes.readUInt32BE(at));
    const pairs = text.split('\x02').map((pair) => pair.split('\x01'));
    records.push({ body: bytes.subarray(at + 88, topicAt), properties: Object.fromEntries(pairs) });
  }
  return records;
}

function encode(topic: string, native: Native): model.Message {
  const system = new model.SystemProperties().setMessageId(native.id ?? randomUUID()).setKeysList(native.keys ?? []);
  system.setBornTimestamp(timestamps.Timestamp.fromDate(new Date()));
  if (native.group) system.setMessageGroup(native.group);
  if (native.tag) system.setTag(native.tag);
  if (native.traceContext) system.setTraceContext(native.traceContext);
  if (native.compressed) system.setBodyEncoding(model.Encoding.GZIP);
  const message = new model.Message().setTopic(new model.Resource().setName(topic)).setSystemProperties(system);
  for (const [name, value] of Object.entries(native.headers ?? {})) message.getUserPropertiesMap().set(name, value);
  return message.setBody(native.body);
}

/** Has `owner` add a user with these permissions, written as `plan` writes them, and no others. */
export async function addUser(brokerPort: number, owner: Keys, user: Keys, permissions: readonly string[]) {
  const { ask, socket } = remoting(`127.0.0.1:${brokerPort}`);
  const signed = async (code: number, name: string, value: string, document: object) => {
    const body = JSON.stringify(document);
    const Signature = createHmac('sha1', owner.accessSecret)
      .update(owner.accessKey + value + body)
      .digest('base64');
    const reply = await ask(code, { AccessKey: owner.accessKey, [name]: value, Signature }, body);
    if (reply.code !== 0) throw new Error(`Request ${code} failed: ${reply.remark}`);
  };
  const { accessKey: username, accessSecret: password } = user;
  const subject = `User:${username}`;
  const actions = new Map<string, string[]>();
  for (const [list = '', resource = ''] of permissions.map((permission) => permission.split(' on '))) {
    actions.set(resource, [...(actions.get(resource) ?? []), ...list.split(/, | and /)]);
  }
  const entries = Array.from(actions, ([resource, actions]) => ({ resource, actions, decision: 'Allow' }));
  await signed(3001, 'username', username, { username, password, userType: 'Normal' });
  await signed(3006, 'subject', subject, { subject, policies: [{ entries }] });
  socket.destroy();
}

function bareBroker(address: string) {
  const { ask, close } = reconnecting(address);
  const offset = async (code: number, fields: object) => Number((await ask(code, fields)).extFields?.offset);
  return {
    close,
    ask,
    end: (topic: string, queueId = 0) => offset(30, { topic, queueId }),
    /** A broker confirms a message before it has indexed it into its queue. */
    async indexed() {
      const log = async () => JSON.parse((await ask(28, {})).body.toString()).table;
      let state = await log();
      const target = Number(state.commitLogMaxOffset);
      while (state.commitLogMaxOffset - state.dispatchBehindBytes < target) state = await log();
    },
    /** As a classic producer sends it, to queue 0 unless `fields` name another. */
    async store(topic: string, body: string | Buffer, fields: object = {}) {
      const producer = { producerGroup: 'java', defaultTopic: 'TBW102', defaultTopicQueueNums: 1 };
      const message = { topic, queueId: 0, flag: 0, sysFlag: 0, bornTimestamp: Date.now() };
      return (await ask(10, { ...producer, ...message, ...fields }, body)).extFields;
    },
    /** Each page of queue 0, from an offset to the end. */
    async *pages(topic: string, from = 0) {
      const how = {
        sysFlag: 4,
        commitOffset: 0,
        suspendTimeoutMillis: 0,
        subscription: '*',
        subVersion: 0,
        maxMsgNums: 32,
      };
      for (let queueOffset = from; ; ) {
        const reply = await ask(11, { consumerGroup: 'TOOLS_CONSUMER', topic, queueId: 0, queueOffset, ...how });
        const next = Number(reply.extFields?.nextBeginOffset);
        if (!(next > queueOffset)) return;
        queueOffset = next;
        yield { records: readRecords(reply.body), next };
      }
    },
    async read(topic: string) {
      const all: Stored[] = [];
      await this.indexed();
      for await (const { records } of this.pages(topic)) all.push(...records);
      return all;
    },
    /** What the group has yet to receive from a topic and its retries. */
    async unread(consumerGroup: string, topic: string) {
      const queues = JSON.parse((await ask(351, { topic })).body.toString()).readQueueNums;
      const places = Array.from({ length: queues }, (_, queueId) => ({ topic, queueId }));
      let total = 0;
      for (const place of [...places, { topic: `%RETRY%${consumerGroup}_${topic}`, queueId: 0 }]) {
        const committed = await offset(14, { ...place, consumerGroup, setZeroIfNotFound: false });
        total += (await offset(30, place)) - (committed || 0);
      }
      return total;
    },
    createTopic(topic: string, type: string, queues = 1) {
      const shape = { readQueueNums: queues, writeQueueNums: queues, attributes: `+message.type=${type}` };
      return ask(17, { topic, defaultTopic: 'TBW102', perm: 6, topicFilterType: 'SINGLE_TAG', order: false, ...shape });
    },
  };
}

export type BareBroker = ReturnType<typeof bareBroker>;

/** The cluster as it is now. What cannot be added up over its brokers is asked of the first. */
export async function bareRocketMq(url: string) {
  const { host, searchParams } = new URL(url);
  const grpc = new service.MessagingServiceClient(host, credentials.createInsecure());
  const metadata = new Metadata();
  metadata.set('x-mq-client-id', randomUUID());
  metadata.set('x-mq-language', 'HTTP');
  const names = reconnecting(searchParams.get('namesrv') ?? '');
  const { brokerAddrTable } = JSON.parse((await names.ask(106, {})).body.toString().replace(/\{0:/g, '{"0":'));
  const brokers = Object.keys(brokerAddrTable)
    .sort()
    .map((name) => bareBroker(brokerAddrTable[name].brokerAddrs[0]));
  const onAll = <T>(call: (broker: BareBroker) => Promise<T>) => Promise.all(brokers.map(call));

  return {
    ...(brokers[0] as BareBroker),
    brokers,
    async send(topic: string, messages: Native[]) {
      const request = new requests.SendMessageRequest().setMessagesList(messages.map((each) => encode(topic, each)));
      const status = await new Promise<model.Status | undefined>((resolve, reject) =>
        grpc.sendMessage(request, metadata, (error, reply) => (error ? reject(error) : resolve(reply.getStatus()))),
      );
      if (status?.getCode() !== model.Code.OK) throw new Error(status?.getMessage());
    },
    /** Whether the proxy, which caches, has a route for it. */
    isRouted(topic: string) {
      const address = new model.Address().setHost('127.0.0.1').setPort(1);
      const request = new requests.QueryRouteRequest()
        .setTopic(new model.Resource().setName(topic))
        .setEndpoints(new model.Endpoints().setScheme(model.AddressScheme.IPV4).setAddressesList([address]));
      return new Promise<boolean>((resolve, reject) =>
        grpc.queryRoute(request, metadata, (error, reply) =>
          error ? reject(error) : resolve(reply.getMessageQueuesList().length > 0),
        ),
      );
    },
    read: async (topic: string) => (await onAll((broker) => broker.read(topic))).flat(),
    unread: async (group: string, topic: string) =>
      (await onAll((broker) => broker.unread(group, topic))).reduce((total, each) => total + each),
    createTopic: (topic: string, type: string, queues = 1) =>
      onAll((broker) => broker.createTopic(topic, type, queues)),
    async deleteTopic(topic: string) {
      await onAll(({ ask }) => ask(215, { topic }));
      await names.ask(216, { topic });
    },
    close() {
      grpc.close();
      names.close();
      for (const broker of brokers) broker.close();
    },
  };
}

export type BareRocketMq = Awaited<ReturnType<typeof bareRocketMq>>;
