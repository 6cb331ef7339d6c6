import { provision } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { afterAll, inject } from 'vitest';
import { until } from '../fixture.ts';
import { BareRabbit } from './bare.ts';
import { unique } from './fixture.ts';

export const url = inject('brokers').rabbitmq;
export const bare = await BareRabbit.connect(url);
export const broker = rabbitmq(url);
afterAll(() => Promise.all([broker.close(), bare.close()]));

export const holds = (queue: string, count: number) => until(async () => (await bare.ready(queue)) === count);
export const declare = (queue: string, settings = {}, options = {}) =>
  bare.on((channel) => channel.assertQueue(queue, { arguments: settings, ...options }));

export async function provisioned(...choices: Parameters<typeof unique>) {
  const subscription = unique(...choices);
  await provision(broker, subscription);
  return subscription;
}

/** Puts messages with these bodies straight into a queue. */
export const fill = (queue: string, bodies: string[]) =>
  bare.send(
    '',
    bodies.map((body) => ({ body, routingKey: queue })),
  );

export const consumersOf = async (queue: string) =>
  (await bare.on((channel) => channel.checkQueue(queue))).consumerCount;
