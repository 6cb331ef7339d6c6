import { once } from 'node:events';
import { startProxy } from '@redeliver/conformance/proxy';
import { connect } from 'amqplib';
import { expect, inject, it } from 'vitest';
import { channelMax, dropWhenSilent, gatherWrites } from '../../../packages/rabbitmq/src/protocol/amqplib-internals.ts';

// These fail when a release of amqplib moves what the driver reaches for. Every test that publishes does the same
// for `frameSinkOf`, and those of binary properties and of numbers in headers for the received frames.

const url = new URL(inject('brokers').rabbitmq);

it('reads the agreed number of channels, and gathers writes', async () => {
  const model = await connect(`${url}?channelMax=7`);
  expect(channelMax(model)).toBe(7);
  gatherWrites(model);
  model.connection.sendHeartbeat();
  expect(model.connection.stream.writableCorked).toBe(1);
  await model.close();
});

it('drops a silent connection', async () => {
  await using proxy = await startProxy(Number(url.port));
  const model = await connect(`amqp://${url.username}:${url.password}@127.0.0.1:${proxy.port}?heartbeat=1`);
  dropWhenSilent(model);
  proxy.stall('answers');
  await once(model, 'error');
  expect(model.connection.stream.errored).toMatchObject({ message: 'Heartbeat timeout' });
});

it('refuses a client that lacks those parts', () => {
  expect(() => channelMax({ connection: { channelMax: 7 } })).toThrow('needs its own amqplib');
});
