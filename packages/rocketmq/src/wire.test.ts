import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Received } from './delivery.ts';
import { repairHandle } from './member.ts';
import { model } from './protocol.ts';
import { encode, groupRules } from './wire.ts';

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
      const bytes = encode(sent, new model.Resource(), fifo).serializeBinary();
      const read = new Received('topic', model.Message.deserializeBinary(bytes), 0);
      expect([read.key, read.headers, read.properties]).toEqual([key, headers, sent.properties]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('repairs only the handle that has a field too many', () => {
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900 901')).toBe('5 1700 10000 0 0 broker-a 1 5 901');
  expect(repairHandle('3 1700 10000 0 0 broker-a 1 5 900')).toBe('3 1700 10000 0 0 broker-a 1 5 900');
});
