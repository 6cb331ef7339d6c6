import { consume, counts, provision, publish } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { vi } from 'vitest';
import { audit } from '../../src/faults/ledger.ts';
import { failBatchesInPart } from '../../src/faults/partial.ts';
import { mixedLoad, POLICY, seeded, toMessage, work } from '../../src/faults/workload.ts';
import { stallAudit } from './stall-audit.ts';

/** Fewer than `maxCrashes`, so that no seed can rightly blame a healthy message. */
const OUTSIDE_KILLS = 3;
const OTHER_FAULTS = 12;
const HANG_MS = 150_000;

/** What a seed picks, apart from the faults in single calls. */
function setting(random) {
  const breaker = random() < 0.2;
  const orders = mixedLoad(breaker ? 60 : 40, 5, () => Math.max(random(), 0.75 + random() / 4));
  if (breaker) for (const order of orders.slice(0, 30)) order.kind = 'hopeless';
  if (random() < 0.3) orders[Math.floor(random() * orders.length)].kind = 'fatal';
  return {
    orders,
    breaker: breaker && { cooldown: '3s' },
    ordered: random() < 0.4,
    retries: random() < 0.5 ? 'copy' : 'in-place',
    consumers: random() < 0.5 ? 1 : 2,
    longestRunMs: [0, 500, 4000][Math.floor(random() * 3)],
    hangs: random() < 0.2 ? orders.find(({ kind }) => kind === 'healthy') : undefined,
    flaps: random() < 0.3,
    losesDeadLetters: random() < 0.3,
  };
}

/**
 * Consumers on the memory broker's frozen clock, beside one of another subscription. Any of their calls may fail, lose
 * its reply, drop the connection or be the moment of a kill. Handlers may take time, hang or be fatal.
 */
export async function simulate(seed: number, tamper = (_driver) => {}) {
  const random = seeded(seed);
  const spy = vi.spyOn(Math, 'random').mockImplementation(random);
  const { orders, ordered, breaker, hangs, ...picked } = setting(random);
  const broker = memory({ frozen: true, retries: picked.retries });
  const subscription = { source: 'orders', group: 'billing', policy: POLICY, ordering: ordered ? 'key' : 'none' };
  const runs = [];
  const budget = { kills: OUTSIDE_KILLS, faults: OTHER_FAULTS, hangs: 1 };
  const watch = stallAudit(broker.now);
  /** Healthy orders that have not started. With ordering, only those with a key of their own are sure to be free to. */
  const unstarted = new Set();
  await provision(broker, subscription);
  const group = broker.internals().store.get(subscription);

  async function live() {
    const connection = broker.connect();
    failBatchesInPart(connection.internals().driver, random, () => random() < 0.1 && budget.faults-- > 0);
    tamper(connection.internals().driver);
    const life = { alive: true, connection, consumer: undefined };
    const die = () => {
      life.alive = false;
      watch.excuse();
      connection.faults.crash();
    };
    life.consumer = await consume(connection, {
      ...subscription,
      breaker,
      concurrency: 1 + Math.floor(random() * 12),
      async handle(message) {
        const { n, kind } = message.json();
        if (!life.alive) return;
        if (kind === 'fatal') die();
        if (kind === 'healthy') {
          if (unstarted.delete(n)) watch.excuse();
          const takesMs = n === hangs?.n && budget.hangs-- > 0 ? HANG_MS : Math.floor(random() * picked.longestRunMs);
          if (takesMs > 0) await broker.sleep(takesMs);
          if (!life.alive) return;
        }
        work(message, broker.now(), (run) => runs.push(run));
      },
    });
    watch.listenTo(life.consumer);
    connection.faults.intercept((_call, apply) => {
      const roll = random();
      const kills = roll < 0.03 && budget.kills-- > 0;
      if (!kills && !(roll < 0.15 && budget.faults-- > 0)) return apply();
      if (random() < 0.5) apply();
      if (kills) die();
      else if (random() < 0.3) connection.faults.down();
      watch.excuse();
      throw new Error('injected');
    });
    return life;
  }

  async function send(some) {
    for (const { n, kind, key } of some) if (kind === 'healthy' && (!ordered || key === `own-${n}`)) unstarted.add(n);
    await publish(broker, 'orders', some.map(toMessage));
  }

  const mail = { source: 'mail', group: 'mailer' };
  const mailsSentAt = [];
  await provision(broker, mail);
  const neighbour = await consume(broker, { ...mail, handle: () => void mailsSentAt.shift() });
  watch.listenTo(neighbour);

  const lives = [];
  while (lives.length < picked.consumers) lives.push(await live());
  if (picked.losesDeadLetters) group.deadLetters = undefined;
  const planned = orders.length;
  for (let step = 0; step < 400; step++) {
    if (step < 4) await send(orders.slice((step * planned) / 4, ((step + 1) * planned) / 4));
    // Healthy messages keep coming, for as long as there is anything else.
    else await send([orders[orders.push({ n: orders.length, kind: 'healthy', key: `own-${orders.length}` }) - 1]]);
    mailsSentAt.push(broker.now());
    await publish(broker, 'mail', { body: '' });
    await broker.advance((step < 20 ? 100 : 4100) + Math.floor(random() * 900));
    watch.check(unstarted.size > 0, mailsSentAt[0]);

    if (step >= 3) group.deadLetters ??= new Set();
    for (const [index, life] of lives.entries()) {
      if (picked.flaps && life.alive && step >= 2 && step < 8) life.connection.faults.down();
      life.connection.faults.up();
      if (!group.deadLetters || (life.alive && (step > 10 || random() > 0.1))) continue;
      // A dead process, or a deploy. Neither is waited for.
      void life.consumer.stop({ drain: 0 });
      lives[index] = await live();
    }
    const { backlog, waiting } = await counts(broker, subscription);
    if (step >= 3 && backlog + waiting === 0) break;
  }
  for (const consumer of [neighbour, ...lives.map((life) => life.consumer)]) void consumer.stop({ drain: 0 });
  spy.mockRestore();
  const deadLetters = [...group.deadLetters].map(({ body }) => JSON.parse(String(body)).n);
  return { ...audit({ orders, runs, deadLetters, ordered }), stalls: [...watch.stalls] };
}
