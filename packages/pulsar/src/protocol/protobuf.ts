import protobuf from 'protobufjs';

/** The fields of Pulsar's protocol (PulsarApi.proto) that we read or write. A decoder skips the others. */
const { root } = protobuf.parse(`
  message MessageId {
    required uint64 ledger = 1;
    required uint64 entry = 2;
    optional int32 partition = 3;
    optional int32 batchSize = 6;
  }
  message Command {
    message Connect {
      required string clientVersion = 1;
      optional bytes authData = 3;
      optional int32 protocolVersion = 4;
      optional string authMethod = 5;
    }
    message Error {
      optional int32 code = 2;
      optional string message = 3;
    }
    required int32 type = 1;
    optional Connect connect = 2;
    optional Error error = 14;
  }
  message BatchedMessage {
    message Property {
      optional string key = 1;
      optional string value = 2;
    }
    repeated Property properties = 1;
    required int32 payloadSize = 3;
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

export const command = codec<{
  type: number;
  connect?: { clientVersion: string; authData: Buffer; protocolVersion: number; authMethod: string };
  error?: { code: number; message: string } | null;
}>('Command');

/** What precedes each body in a producer's batch. */
export const batchedMessage = codec<{ properties: { key: string; value: string }[]; payloadSize: number }>(
  'BatchedMessage',
);
