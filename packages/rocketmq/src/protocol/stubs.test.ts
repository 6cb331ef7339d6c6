// These fail if another version of the client moves its stubs, or changes what the driver codes without them.
import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { fieldIn, RESPONSE, statusIn } from './protobuf.ts';
import { methods, model, requests } from './stubs.ts';

it("loads the client's stubs, and nothing else of it", () => {
  const loaded = Object.keys(createRequire(import.meta.url).cache).flatMap(
    (path) => /[\\/]rocketmq-client-nodejs[\\/](\w+)/.exec(path)?.[1] ?? [],
  );
  expect(new Set(loaded)).toEqual(new Set(['proto']));
  expect(methods.receiveMessage).toMatchObject({ responseStream: true, path: expect.stringContaining('rocketmq.v2') });
});

it.each(['SendMessageResponse', 'AckMessageResponse', 'ReceiveMessageResponse'])('finds the status in a %s', (type) => {
  const reply = new requests[type]().setStatus(new model.Status().setCode(model.Code.FORBIDDEN));
  expect(statusIn(Buffer.from(reply.serializeBinary()))?.getCode()).toBe(model.Code.FORBIDDEN);
});

it('finds the message in the reply to a receive', () => {
  const message = new model.Message().setBody(Uint8Array.of(1, 2, 3));
  const reply = Buffer.from(new requests.ReceiveMessageResponse().setMessage(message).serializeBinary());
  expect(fieldIn(reply, RESPONSE.message)).toEqual(Buffer.from(message.serializeBinary()));
});
