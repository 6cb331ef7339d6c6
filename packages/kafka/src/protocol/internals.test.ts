import manifest from 'kafkajs/package.json' with { type: 'json' };
import KafkaConnection from 'kafkajs/src/network/connection.js';
import { expect, it } from 'vitest';
import { Decoder, Encoder, errorOf } from './internals.ts';

it('runs on the release of kafkajs whose internals it knows', () => {
  expect(manifest.version).toBe('2.2.4');
});

it('finds the parts of a connection that it calls and replaces', () => {
  const logger = { namespace: () => logger };
  const connection = new KafkaConnection({ host: '127.0.0.1', port: 1, logger });
  for (const method of [
    'connect',
    'send',
    'setVersions',
    'setSupportAuthenticationProtocol',
    'authenticate',
    'failIfNotConnected',
    'nextCorrelationId',
  ]) {
    expect(connection[method]).toBeTypeOf('function');
  }
  expect([connection.reauthenticationThreshold, Number(connection.sessionLifetime)]).toEqual([10_000, 0]);
  expect(connection.requestQueue.maybeThrottle).toBeTypeOf('function');
  expect(connection.requestQueue.scheduleCheckPendingRequests).toBeTypeOf('function');
});

it('gets the payload of a response to a request that it has queued itself', async () => {
  const logger = { namespace: () => logger };
  const connection = new KafkaConnection({ host: '127.0.0.1', port: 1, logger });
  const sendRequest = () => connection.processData(Buffer.from([0, 0, 0, 5, 0, 0, 0, 7, 42]));
  const response = await new Promise((resolve, reject) => {
    const entry = { correlationId: 7, resolve, reject };
    connection.requestQueue.push({ entry, expectResponse: true, sendRequest: () => queueMicrotask(sendRequest) });
  });
  expect(response).toMatchObject({ payload: Buffer.from([42]) });
});

it('finds its codecs and error codes', () => {
  const { buffer } = new Encoder().writeInt64(2 ** 40).writeUVarInt(300);
  const decoder = new Decoder(buffer);
  expect([decoder.readInt64(), decoder.readUVarInt()]).toEqual([2n ** 40n, 300]);
  expect(errorOf(27)).toMatchObject({ type: 'REBALANCE_IN_PROGRESS' });
});
