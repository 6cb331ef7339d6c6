import { memory } from '@redeliver/memory';
import { expect, it } from 'vitest';
import { Brokers } from './brokers.ts';

it.each([
  ['amqp://localhost', 'amqp://localhost', true],
  ['amqp://a:b@localhost:5672', 'amqp://c:d@127.0.0.1:5672/', true],
  ['kafka://127.0.0.1:9092,127.0.0.1:9093', 'kafka://localhost:9093', true],
  ['amqp://localhost:5672/old', 'amqp://localhost:5672/new', false],
  ['kafka://localhost:9092', 'kafka://localhost:9093', false],
])('says whether %s and %s are one broker', async (one, other, same) => {
  const brokers = new Brokers();
  expect(brokers.areSame(await brokers.open(one), await brokers.open(other))).toBe(same);
});

it('opens memory:, and knows that nothing may be moved there', async () => {
  const brokers = new Brokers();
  const given = memory();
  const opened = [await brokers.open('memory:'), await brokers.open(given), await brokers.open('amqp://localhost')];
  expect(opened.map((broker) => brokers.isEphemeral(broker))).toEqual([true, false, false]);
  await brokers.close();
});
