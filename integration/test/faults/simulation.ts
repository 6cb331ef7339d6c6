import { consume, counts, provision, publish } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { vi } from 'vitest';
import { audit } from '../../src/faults/ledger.ts';
import { failBatchesInPart } from '../../src/faults/partial.ts';
import { mixedLoad, POLICY, seeded, toMessage, work } from '../../src/faults/workload.ts';

/** Fewer than `maxCrashes`, so that no seed can rightly blame a healthy message. */
const OUTSIDE_KILLS = 3;
const OTHER_FAULTS = 12;

/**
 * Two consumers on the memory broker's frozen clock. Any of their calls may fail, lose its reply, drop the connection or
 * be the moment of a kill. The seed also picks the ordering, the way of retrying and whether a message is fatal.
 */
export async function simulate(seed: number, tamper = (_driver) => {}) {
  const random = seeded(seed);
  const spy = vi.spyOn(Math, 'random').mockImplementation(random);
  const ordered = random() < 0.4;
  const broker = memory({ frozen: true, retries: random() < 0.5 ? 'copy' : 'in-place' });
  const subscription = { source: 'orders', group: 'billing', policy: POLICY, ordering: ordered ? 'key' : 'none' };
  const orders = mixedLoad(40, 5, () => Math.max(random(), 0.75 + random() / 4));
  if (random() < 0.3) orders[Math.floor(random() * orders.length)].kind = 'fatal';
  const runs = [];
  const budget = { kills: OUTSIDE_KILLS, faults: OTHER_FAULTS };
  await provision(broker, subscription);
  const group = broker.internals().store.get(subscription);

  async function live() {
    const connection = broker.connect();
    const life = { alive: true, connection, consumer: undefined };
    const die = () => {
      life.alive = false;
      connection.faults.crash();
    };
    life.consumer = await consume(connection, {
      ...subscription,
      concurrency: 1 + Math.floor(random() * 8),
      async handle(message) {
        if (!life.alive) return;
        if (message.json().kind === 'fatal') die();
        work(message, broker.now(), (run) => runs.push(run));
      },
    });
    life.consumer.on('error', () => {});
    connection.faults.intercept((_call, apply) => {
      const roll = random();
      const fault =
        roll < 0.03 && budget.kills-- > 0
          ? die
          : roll < 0.15 && budget.faults-- > 0
            ? pickFault(connection)
            : undefined;
      if (!fault) return apply();
      if (random() < 0.5) apply();
      fault();
      throw new Error('injected');
    });
    return life;
  }

  const pickFault = (connection) => (random() < 0.3 ? () => connection.faults.down() : () => {});
  const connect = broker.connect;
  broker.connect = () => {
    const connection = connect();
    failBatchesInPart(connection.internals().driver, random, () => random() < 0.1 && budget.faults-- > 0);
    tamper(connection.internals().driver);
    return connection;
  };

  const lives = [await live(), await live()];
  if (random() < 0.3) group.deadLetters = undefined;
  for (let step = 0; step < 2000; step++) {
    if (step < 4) await publish(broker, 'orders', orders.slice(step * 10, step * 10 + 10).map(toMessage));
    await broker.advance(100 + Math.floor(random() * 900));
    if (step >= 3) group.deadLetters ??= new Set();
    for (const [index, life] of lives.entries()) {
      life.connection.faults.up();
      if (!group.deadLetters || (life.alive && (step > 10 || random() > 0.1))) continue;
      // A dead process, or a deploy. Neither is waited for.
      void life.consumer.stop({ drain: 0 });
      lives[index] = await live();
    }
    const { backlog, waiting } = await counts(broker, subscription);
    if (step >= 3 && backlog + waiting === 0) break;
  }
  for (const { consumer } of lives) void consumer.stop({ drain: 0 });
  spy.mockRestore();
  const deadLetters = [...group.deadLetters].map(({ body }) => JSON.parse(String(body)).n);
  return audit({ orders, runs, deadLetters, ordered });
}
