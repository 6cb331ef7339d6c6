import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Received } from './consume/delivery.ts';
import { repairHandle } from './consume/group-client.ts';
import { sendRequest } from './protocol/send-request.ts';
import { model, requests } from './protocol/stubs.ts';
import { groupRules } from './wire.ts';

function decodedByStubs(messages, choices) {
  const sending = { topic: new model.Resource().setName('orders'), now: 0, deliverAt() {}, ...choices };
  return requests.SendMessageRequest.deserializeBinary(
    Uint8Array.from(sendRequest(messages, sending)),
  ).getMessagesList();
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
      const read = new Received('topic', decodedByStubs([sent], { grouped: fifo })[0], 0);
      expect([read.key, read.headers, read.properties]).toEqual([key, headers, sent.properties]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('writes the body, the envelope, the tag and the times of each message as the stubs read them', () => {
  const message = fc.record({
    id: fc.uuid(),
    body: fc.uint8Array({ minLength: 1, maxLength: 300, size: 'max' }),
    subject: fc.stringMatching(/^\w+$/),
    envelope: fc.string({ minLength: 1, size: 'large' }),
    storedAt: fc.integer({ min: 1, max: 2 ** 43 }),
  });
  const property = fc.property(fc.array(message), (messages) => {
    const sent = messages.map((each) => ({ ...each, headers: {} }));
    const decoded = decodedByStubs(sent, { now: 1, deliverAt: ({ storedAt }) => storedAt });
    expect(decoded.map((each) => new Received(each.getTopic().getName(), each, 0))).toMatchObject(
      messages.map((each) => ({ ...each, topic: 'orders' })),
    );
  });
  fc.assert(property, { seed: 1 });
});

it('repairs only the handle that has a field too many', () => {
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900 901')).toBe('5 1700 10000 0 0 broker-a 1 5 901');
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900')).toBe('3 1700 10000 0 0 broker-a 1 5 900');
});
