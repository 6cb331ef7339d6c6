import fc from 'fast-check';
import { expect, it } from 'vitest';
import { acksFor, handlesFor } from './receipt-handles.ts';

const target = { topic: 'orders', broker: 'broker-a' };
const reply = { popTime: '1000', invisibleTime: '30', reviveQid: '2', startOffsetInfo: '0 0 50;1 0 7;2 0 9;0 1 50' };
const handleOf = (topic, queueId, offset, properties = {}) =>
  handlesFor(
    'billing',
    target,
    reply,
  )({ topic, queueId, offset, position: 99, properties: new Map(Object.entries(properties)) });

it('tells a queue from the same queue of a retry topic', () => {
  expect([
    handleOf('orders', 0, 51),
    handleOf('%RETRY%billing_orders', 0, 8),
    handleOf('%RETRY%billing+orders', 0, 9),
    handleOf('orders', 0, 8, { POP_CK: '7 1000 30 2 1 broker-a 0 8' }),
    handleOf('orders', 0, 52, { POP_CK: '7 400 30 2 1 broker-a 0 8' }),
  ]).toEqual([
    '50 1000 30 2 0 broker-a 0 51 99',
    '7 1000 30 2 1 broker-a 0 8 99',
    '9 1000 30 2 2 broker-a 0 9 99',
    '7 1000 30 2 1 broker-a 0 8 99',
    '50 1000 30 2 0 broker-a 0 52 99',
  ]);
});

it('acknowledges exactly the messages that it is given', () => {
  const places = fc.uniqueArray(fc.tuple(fc.nat(1), fc.integer({ min: 50, max: 400 })), { selector: String });
  const property = fc.property(places, (given) => {
    const deliveries = given.map(([queueId, offset]) => ({
      topic: 'orders',
      handle: handleOf('orders', queueId, offset),
    }));
    const acked = acksFor('billing', deliveries).flatMap(({ entry: { q, so, b } }) =>
      [...Buffer.from(b, 'base64')].flatMap((byte, at) =>
        [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => byte & (1 << bit)).map((bit) => [q, so + 8 * at + bit]),
      ),
    );
    expect(acked.sort()).toEqual(given.sort());
  });
  fc.assert(property, { seed: 1 });
});
