import fc from 'fast-check';
import timestamps from 'google-protobuf/google/protobuf/timestamp_pb.js';
import { expect, it } from 'vitest';
import { Received } from './consume/delivery.ts';
import { repairHandle } from './consume/group-client.ts';
import { ackRequest, sendRequest } from './protocol/requests.ts';
import { model, requests } from './protocol/stubs.ts';
import { groupRules } from './wire.ts';

/** Each message as the stubs decode it, and then encode it again. */
function throughStubs(messages, choices) {
  const sending = { topic: new model.Resource().setName('orders'), now: 0, deliverAt() {}, ...choices };
  const request = requests.SendMessageRequest.deserializeBinary(Uint8Array.from(sendRequest(messages, sending)));
  return request.getMessagesList().map((message) => Buffer.from(message.serializeBinary()));
}

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ size: 'large' }),
  fc.constantFrom('__proto__', 'KEYS', '\ud800'),
);

it('reads back whatever its rules say that it holds', () => {
  const property = fc.property(
    fc.option(text),
    fc.array(text),
    text,
    text,
    fc.boolean(),
    (given, keys, name, value, fifo) => {
      const key = given === null ? undefined : groupRules.key(given);
      const headers = groupRules.header(name, value) === value ? { [name]: value } : {};
      const holdsKeys =
        key !== undefined &&
        keys.length > 1 &&
        groupRules.holdsProperty('rocketmq.keys', keys) &&
        Buffer.byteLength(key) < 64;
      const sent = {
        id: 'id',
        body: Uint8Array.of(1),
        key,
        headers,
        properties: holdsKeys ? { 'rocketmq.keys': keys } : undefined,
      };
      const read = new Received('topic', throughStubs([sent], { grouped: fifo })[0], 0);
      expect([read.key, read.headers, read.properties]).toEqual([key, headers, sent.properties]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('writes the body, the envelope, the tag and the times of each message as the stubs read them', () => {
  const message = fc.record({
    id: fc.uuid(),
    body: fc.uint8Array({ minLength: 1, maxLength: 300, size: 'max' }).map(Buffer.from),
    subject: fc.stringMatching(/^\w+$/),
    envelope: fc.string({ minLength: 1, size: 'large' }),
    storedAt: fc.integer({ min: 1, max: 2 ** 43 }),
  });
  const property = fc.property(fc.array(message), (messages) => {
    const sent = messages.map((each) => ({ ...each, headers: {} }));
    const encoded = throughStubs(sent, { now: 1, deliverAt: ({ storedAt }) => storedAt });
    const received = encoded.map((each) => new Received('orders', each, 0));
    expect(received).toMatchObject(messages);
    for (const { raw } of received) expect(raw.getTopic().getName()).toBe('orders');
  });
  fc.assert(property, { seed: 1 });
});

it('reads the fields that the proxy adds as the stubs write them', () => {
  const system = new model.SystemProperties()
    .setBornHost('passed over')
    .setQueueOffset(2 ** 40)
    .setReceiptHandle('handle')
    .setDeliveryAttempt(300)
    .setStoreTimestamp(timestamps.Timestamp.fromDate(new Date(1_700_000_000_123)));
  const bytes = Buffer.from(new model.Message().setSystemProperties(system).serializeBinary());
  expect(new Received('orders', bytes, 0)).toMatchObject({
    handle: 'handle',
    count: 300,
    writtenAt: 1_700_000_000_123,
  });
});

it('writes acks as the stubs read them', () => {
  const [group, topic] = ['billing', 'orders'].map((name) => new model.Resource().setName(name));
  const bytes = Uint8Array.from(ackRequest(group, topic, [{ id: 'é', handle: '1 2' }]));
  expect(requests.AckMessageRequest.deserializeBinary(bytes).toObject()).toMatchObject({
    group: { name: 'billing' },
    topic: { name: 'orders' },
    entriesList: [{ messageId: 'é', receiptHandle: '1 2' }],
  });
});

it('repairs only the handle that has a field too many', () => {
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900 901')).toBe('5 1700 10000 0 0 broker-a 1 5 901');
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900')).toBe('3 1700 10000 0 0 broker-a 1 5 900');
});
