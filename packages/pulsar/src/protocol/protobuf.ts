import protobuf from 'protobufjs';

/** The fields of Pulsar's protocol (PulsarApi.proto) that we read or write. A decoder skips the others. */
const { root } = protobuf.parse(`
  message MessageId {
    required uint64 ledger = 1;
    required uint64 entry = 2;
    optional int32 partition = 3;
    optional int32 batchSize = 6;
  }
  message Property {
    optional string key = 1;
    optional string value = 2;
  }
  message EntryMetadata {
    required string producerName = 1;
    required uint64 sequenceId = 2;
    required uint64 publishTime = 3;
    repeated Property properties = 4;
    optional string partitionKey = 6;
    repeated string replicateTo = 7;
    optional uint32 payloadSize = 9;
    optional int32 batchSize = 11;
    optional uint64 eventTime = 12;
    optional string orderingKey = 18;
    optional int64 deliverAt = 19;
  }
  message BatchedMessage {
    repeated Property properties = 1;
    optional string partitionKey = 2;
    required int32 payloadSize = 3;
    optional uint64 eventTime = 5;
    optional string orderingKey = 7;
  }
  message Command {
    message Connect {
      required string clientVersion = 1;
      optional bytes authData = 3;
      optional int32 protocolVersion = 4;
      optional string authMethod = 5;
      optional string proxyTo = 6;
    }
    message Connected {
      optional int32 maxMessageSize = 3;
    }
    message Producer {
      required string topic = 1;
      required uint64 producerId = 2;
      required uint64 id = 3;
    }
    message ProducerSuccess {
      required uint64 id = 1;
      required string producerName = 2;
    }
    message Send {
      required uint64 producerId = 1;
      required uint64 id = 2;
      optional int32 count = 3;
    }
    message SendReceipt {
      required uint64 id = 2;
    }
    message SendError {
      optional int32 code = 3;
      optional string message = 4;
    }
    message Error {
      optional uint64 id = 1;
      optional int32 code = 2;
      optional string message = 3;
    }
    message Lookup {
      required string topic = 1;
      required uint64 id = 2;
      optional bool authoritative = 3;
      optional string listenerName = 7;
    }
    message LookupResponse {
      optional string url = 1;
      optional string tlsUrl = 2;
      optional int32 outcome = 3;
      required uint64 id = 4;
      optional bool authoritative = 5;
      optional int32 code = 6;
      optional string message = 7;
      optional bool throughProxy = 8;
    }
    message Partitions {
      required string topic = 1;
      required uint64 id = 2;
    }
    message PartitionsResponse {
      optional uint32 count = 1;
      required uint64 id = 2;
      optional bool failed = 3;
      optional int32 code = 4;
      optional string message = 5;
    }
    message Empty {}

    required int32 type = 1;
    optional Connect connect = 2;
    optional Connected connected = 3;
    optional Producer producer = 5;
    optional Send send = 6;
    optional SendReceipt sendReceipt = 7;
    optional SendError sendError = 8;
    optional Error error = 14;
    optional Empty closeProducer = 15;
    optional ProducerSuccess producerSuccess = 17;
    optional Empty ping = 18;
    optional Empty pong = 19;
    optional Partitions partitions = 21;
    optional PartitionsResponse partitionsResponse = 22;
    optional Lookup lookup = 23;
    optional LookupResponse lookupResponse = 24;
  }
`);

interface Codec<T> {
  encode(value: T): Buffer;
  /** Throws for bytes that are not such a message. */
  decode(bytes: Uint8Array): T;
}

function codec<T extends object>(name: string): Codec<T> {
  const type = root.lookupType(name);
  return { encode: (value) => type.encode(value).finish() as Buffer, decode: (bytes) => type.decode(bytes) as T };
}

export const messageId = codec<{ ledger: unknown; entry: unknown; partition?: number; batchSize?: number }>(
  'MessageId',
);

/** What precedes each body in a producer's batch. */
export interface MessageMetadata {
  properties: { key: string; value: string }[];
  payloadSize: number;
  partitionKey?: string | undefined;
  orderingKey?: string | undefined;
  eventTime?: number | undefined;
}

export const batchedMessage = codec<MessageMetadata>('BatchedMessage');

export interface EntryMetadata extends MessageMetadata {
  producerName: string;
  sequenceId: number;
  publishTime: number;
  replicateTo: string[];
  batchSize?: number | undefined;
  deliverAt?: number | undefined;
}

export const entryMetadata = codec<EntryMetadata>('EntryMetadata');

/** The commands that we send. `id` is the request's id, or a send's sequence id. */
export interface Requests {
  connect: {
    clientVersion: string;
    authData: Buffer;
    protocolVersion: number;
    authMethod: string;
    proxyTo: string | undefined;
  };
  producer: { id: number; topic: string; producerId: number };
  send: { id: number; producerId: number; count: number };
  partitions: { id: number; topic: string };
  lookup: { id: number; topic: string; authoritative: boolean; listenerName: string | undefined };
  ping: object;
  pong: object;
}

export interface Failure {
  code: number;
  message: string;
}

export const LookupOutcome = { redirect: 0, connect: 1, failed: 2 } as const;

/** A command from the broker. It has one of these fields, or none if we do not know it. */
export interface Reply {
  connected?: { maxMessageSize: number };
  producerSuccess?: { id: Id; producerName: string };
  sendReceipt?: { id: Id };
  sendError?: Failure;
  error?: Failure & { id: Id };
  closeProducer?: object;
  ping?: object;
  partitionsResponse?: Failure & { id: Id; count: number; failed: boolean };
  lookupResponse?: Failure & {
    id: Id;
    outcome: number;
    url: string;
    tlsUrl: string;
    authoritative: boolean;
    throughProxy: boolean;
  };
}

type Id = protobuf.Long | number;

export const idToNumber = (id: Id): number => protobuf.util.LongBits.from(id).toNumber(true);

const command = root.lookupType('Command');

/** A command's type is the number of the field that holds it. */
export function encodeCommand<K extends keyof Requests>(name: K, fields: Requests[K]): Buffer {
  return command.encode({ type: command.fields[name]?.id, [name]: fields }).finish() as Buffer;
}

export function decodeCommand(bytes: Uint8Array): Reply {
  return command.decode(bytes) as Reply;
}
