import { consume, deadLetters, provision, publish } from '@redeliver/core';
import { onTestFinished } from 'vitest';
import { memory } from '../src/index.ts';

const EVENTS = [
  'handled',
  'retry',
  'dead-letter',
  'discard',
  'lost',
  'error',
  'disconnected',
  'reconnected',
  'breaker',
  'isolation',
  'stalled',
  'warning',
];

/** A provisioned subscription on a frozen clock. */
export async function rig(overrides = {}, brokerOptions = {}) {
  const broker = memory({ frozen: true, ...brokerOptions });
  const subscription = { source: 'orders', group: 'billing', ...overrides };
  await provision(broker, subscription);
  const startedAt = broker.now();
  const events = Object.fromEntries(EVENTS.map((name) => [name, []]));
  const letters = deadLetters(broker, subscription);
  return {
    broker,
    subscription,
    events,
    letters,
    elapsed: () => broker.now() - startedAt,
    publish: (...messages) =>
      publish(
        broker,
        subscription.source,
        messages.flat().map((each) => (typeof each === 'string' ? { body: each } : each)),
      ),
    async start(options, connection = broker) {
      const consumer = await consume(connection, { ...subscription, ...options });
      for (const name of EVENTS) consumer.on(name, (event) => events[name].push(event));
      if (connection === broker) onTestFinished(() => consumer.stop({ drain: 0 }));
      return consumer;
    },
    /** Has receivers declare another broker's limits. Returns their hosts, through which a driver speaks to core. */
    imitate(limits) {
      const { driver } = broker.internals();
      const open = driver.open.bind(driver);
      const hosts = [];
      driver.open = async (route, options, host, signal) => {
        hosts.push(host);
        const receiver = await open(route, options, host, signal);
        return Object.assign(receiver, { limits: { ...receiver.limits, ...limits } });
      };
      return hosts;
    },
    async listed(options?) {
      const all = [];
      for await (const letter of letters.list(options)) all.push(letter);
      return all;
    },
  };
}

export const numbered = (count) => Array.from({ length: count }, (_, index) => String(index));

export const fail = (error) => {
  throw error;
};
