import { setTimeout as delay } from 'node:timers/promises';
import { startProxy } from '@redeliver/conformance/proxy';
import { provision, publish } from '@redeliver/core';
import { expect } from 'vitest';
import { audit, CLEAN } from '../../src/faults/ledger.ts';
import { mixedLoad, POLICY, seeded, toMessage } from '../../src/faults/workload.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { startFleet } from './fleet.ts';

/** A run is stuck once nothing has happened for this long. */
const STALL_MS = 120_000;
/** A publish holds one message of each key, so that repeating a part of it cannot reorder a key. */
const KEYS = 500;

function faultsOf({ fleet, proxy, server, random }) {
  const during = (begin, end) => async () => {
    begin();
    await delay(500 + random() * 2000);
    end();
  };
  return {
    'kill a consumer': () => fleet.replace(Math.floor(random() * 2), 'kill'),
    'deploy a consumer': () => fleet.replace(Math.floor(random() * 2), 'stop'),
    'cut the connections': async () => proxy.cut(),
    'refuse connections': during(proxy.refuse, proxy.restore),
    stall: during(() => proxy.stall(), proxy.restore),
    'lose the replies': during(() => proxy.stall('answers'), proxy.cut),
    'fail batches in part': during(
      () => fleet.tell('fail in part'),
      () => fleet.tell('heal'),
    ),
    ...(server && {
      'restart the broker': () => server.restart(),
      'kill the broker': () => server.kill().then(() => server.start()),
    }),
  };
}

/** Every kind once, in a seeded order, then again until there are enough. */
function shuffled(kinds, count, random) {
  const round = () =>
    kinds
      .map((kind) => [random(), kind])
      .sort(([a], [b]) => a - b)
      .map(([, kind]) => kind);
  return Array.from({ length: Math.ceil(count / kinds.length) })
    .flatMap(round)
    .slice(0, count);
}

async function publishAll(broker, source, orders) {
  for (let at = 0; at < orders.length; at += KEYS) {
    let pending = orders.slice(at, at + KEYS).map(toMessage);
    for (let tries = 1; pending.length > 0; tries++) {
      const error = await publish(broker, source, pending).catch((thrown) => thrown);
      if (error && (!error.failed || tries === 100)) throw error;
      pending = error?.failed.map(({ index }) => pending[index]) ?? [];
      if (error) await delay(1000);
    }
  }
}

/**
 * Publishes a mixed load while faults strike two consumer processes, then audits it. The first fault deletes the dead-letter
 * queue. `server`, if given, is restarted and killed too.
 */
export async function ordeal({ name, url, server, seed, messages, faults, ordering }) {
  const random = seeded(seed);
  const orders = mixedLoad(messages, KEYS, random);
  const ordered = ordering === 'key';
  let harness = await harnessFor(name, url);
  const base = uniqueName('faults');
  const route = { source: harness.sourceName(base, ordering), group: base, ordering };
  const subscription = { ...route, policy: POLICY };
  await using broker = harness.connect();
  await provision(broker, subscription);

  await using proxy = await startProxy(harness.network.port);
  const via = url.replace(`:${harness.network.port}`, `:${proxy.port}`);
  const leaseMs = Math.max(harness.shortestLeaseMs, 6000);
  await using fleet = await startFleet({ name, url: via, proxyPort: proxy.port, subscription: route, leaseMs, seed });
  const kinds = faultsOf({ fleet, proxy, server, random });
  const schedule = shuffled(Object.keys(kinds), faults - 1, random);

  const share = Math.ceil(messages / faults);
  const publishShare = (index) => publishAll(broker, route.source, orders.slice(index * share, (index + 1) * share));
  /** Holds a fault back until some of its share has been run, so that it strikes with messages in flight. */
  const underWay = async (index) => {
    for (let waited = 0; waited < 20_000 && !((await fleet.runs()).at(-1)?.n >= index * share); waited += 10)
      await delay(10);
  };
  // Before any letter exists, since deleting the queue deletes its letters.
  const repair = await harness.bare.breakDeadLetters(subscription);
  await Promise.all([
    publishShare(0),
    underWay(0)
      .then(() => delay(2000))
      .then(repair),
  ]);
  await harness.close();
  for (const [index, kind] of schedule.entries()) {
    await Promise.all([publishShare(index + 1), underWay(index + 1).then(kinds[kind])]);
  }

  harness = await harnessFor(name, url);
  // A FIFO queue hides the letters behind one that has been read, so there they are taken out.
  const taken = [];
  const readLetters = async () => {
    if (!harness.takeDeadLetters) return harness.bare.deadLetters(subscription);
    taken.push(...(await harness.takeDeadLetters(subscription)));
    return taken;
  };
  let result: ReturnType<typeof audit>;
  let progress = { runs: 0, at: Date.now() };
  do {
    await delay(1000);
    const runs = await fleet.runs();
    if (runs.length > progress.runs) progress = { runs: runs.length, at: Date.now() };
    else {
      const letters = await readLetters();
      result = audit({
        orders,
        runs,
        ordered,
        deadLetters: letters.map(({ body }) => JSON.parse(Buffer.from(body).toString()).n),
      });
    }
  } while (result?.violations.lost.length !== 0 && Date.now() - progress.at < STALL_MS);
  await harness.close();

  const context = `${name}, seed ${seed}: ${schedule.join(', ')}\n${fleet.errors.join('\n')}`;
  expect(fleet.unexpectedExits, context).toEqual([]);
  expect(result.violations, context).toEqual(CLEAN);
  return result;
}
