// The only file that uses kafkajs's private modules. Its version is pinned, and internals.test.ts fails if they change.
// kafkajs's consumer has no background heartbeat and no revoke hook, and its producer fails a whole request for one
// record, so the driver uses the layer beneath them: connections, TLS, SASL and the codecs of requests.
import type { ISocketFactory, KafkaConfig, KafkaJSProtocolError } from 'kafkajs';
import KafkaConnection from 'kafkajs/src/network/connection.js';
import createSocketFactory from 'kafkajs/src/network/socketFactory.js';
import KafkaDecoder from 'kafkajs/src/protocol/decoder.js';
import KafkaEncoder from 'kafkajs/src/protocol/encoder.js';
import errors from 'kafkajs/src/protocol/error.js';
import apiKeys from 'kafkajs/src/protocol/requests/apiKeys.js';
import protocol from 'kafkajs/src/protocol/requests/index.js';

export interface Encoder {
  readonly buffer: Buffer;
  writeInt8(value: number): this;
  writeInt16(value: number): this;
  writeInt32(value: number): this;
  writeInt64(value: number): this;
  writeUVarInt(value: number): this;
  writeString(value: string | null): this;
  writeUVarIntString(value: string | null): this;
  writeBuffer(value: Buffer): this;
}

export interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): bigint;
  readUVarInt(): number;
  readBytes(length: number): Buffer;
  canReadBytes(length: number): boolean;
  forward(bytes: number): void;
}

export const Encoder: new () => Encoder = KafkaEncoder;
export const Decoder: new (bytes: Buffer) => Decoder = KafkaDecoder;
export const defaultSocketFactory: ISocketFactory = createSocketFactory();
export const errorOf: (errorCode: number) => KafkaJSProtocolError = errors.createErrorFromCode;

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** One authenticated socket. Responses come back with their error codes, so that a request can fail in part. */
export interface Transport {
  /** In the newest version that both sides know. */
  request(api: string, parameters: object): Promise<unknown>;
  /** For a request that the driver encodes itself. The parts of `body` are written to the socket without a copy. */
  rawRequest(api: string, version: number, body: readonly Buffer[]): Promise<Buffer>;
  supports(api: string, version: number): boolean;
}

const ignore = (): void => {};
const silent = { namespace: () => silent, debug: ignore, info: ignore, warn: ignore, error: ignore };
/** As in the Java client, a SASL session is renewed no sooner than in this last part of it. */
const RENEWAL_SHARE = 0.15;
const SIZE_BYTES = 4;

/** Connects and authenticates. `throttled` is called with the throttle time of each response that kafkajs decodes. */
export async function openTransport(
  address: Address,
  config: Omit<KafkaConfig, 'brokers'>,
  throttled: (forMs: number) => void,
): Promise<Transport> {
  const connection = new KafkaConnection({ ...config, ...address, logger: silent, enforceRequestTimeout: false });
  // kafkajs would queue throttled requests by the wall clock, on a timer that spins when the queue is empty.
  connection.requestQueue.maybeThrottle = (forMs = 0) => throttled(forMs);
  connection.requestQueue.scheduleCheckPendingRequests = ignore;
  // With a session shorter than its threshold, kafkajs would authenticate before every request, which brokers refuse.
  const thresholdMs = connection.reauthenticationThreshold;
  Object.defineProperty(connection, 'reauthenticationThreshold', {
    get: () => Math.min(thresholdMs, Math.ceil(Number(connection.sessionLifetime) * RENEWAL_SHARE)),
  });

  await connection.connect();
  const { apiVersions } = await connection.send(protocol.requests.ApiVersions.protocol({ version: 2 })());
  const versions = Object.fromEntries(apiVersions.map((each: { apiKey: number }) => [each.apiKey, each]));
  connection.setVersions(versions);
  connection.setSupportAuthenticationProtocol(true);
  await connection.authenticate();

  const lookup = protocol.lookup(versions);
  const same = (value: unknown): unknown => value;
  return {
    request(api, parameters) {
      const { request, response } = lookup(apiKeys[api], protocol.requests[api])(parameters);
      return connection.send({ request, response: { decode: response.decode, parse: same } });
    },
    // Not `connection.send`, which copies a request twice, into zeroed buffers of up to twice its size.
    async rawRequest(apiName, apiVersion, body) {
      await connection.authenticate();
      connection.failIfNotConnected();
      const entry = { apiKey: apiKeys[apiName], apiName, apiVersion, correlationId: connection.nextCorrelationId() };
      const header = new Encoder().writeInt32(0).writeInt16(entry.apiKey).writeInt16(apiVersion);
      const { buffer } = header.writeInt32(entry.correlationId).writeString(connection.clientId);
      const parts = [Buffer.concat([buffer, body[0] as Buffer]), ...body.slice(1)] as [Buffer, ...Buffer[]];
      parts[0].writeInt32BE(parts.reduce((size, { length }) => size + length, -SIZE_BYTES));
      const sendRequest = (): void => {
        connection.socket.cork();
        for (const part of parts) connection.socket.write(part);
        connection.socket.uncork();
      };
      const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) => {
        connection.requestQueue.push({ entry: { ...entry, resolve, reject }, expectResponse: true, sendRequest });
      });
      return payload;
    },
    supports(api, version) {
      const { minVersion, maxVersion } = versions[apiKeys[api]] ?? {};
      return minVersion <= version && version <= maxVersion;
    },
  };
}
