import { setTimeout as delay } from 'node:timers/promises';
import { startProxy } from '@redeliver/conformance/proxy';
import { provision } from '@redeliver/core';
import { mixedLoad, POLICY, seeded } from '../../src/faults/workload.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { consumerFaults, startFleet } from './fleet.ts';
import { expectCleanBooks, KEYS, publishAll, shuffled } from './load.ts';

function faultsOf({ fleet, proxy, server, random }) {
  const during = (begin, end) => async () => {
    begin();
    await delay(500 + random() * 2000);
    end();
  };
  return {
    ...consumerFaults(fleet, random),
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

/**
 * Publishes a mixed load while faults strike two consumer processes, then audits it. The first fault deletes the dead-letter
 * queue. `server`, if given, is restarted and killed too.
 */
export async function ordeal({ name, url, server, seed, messages, faults, ordering }) {
  const random = seeded(seed);
  const orders = mixedLoad(messages, KEYS, random);
  const harness = await harnessFor(name, url);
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
  const underWay = (index) => fleet.reached(index * share);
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

  // Awaited here, while the fleet is still running.
  return await expectCleanBooks({
    name,
    url,
    subscription,
    orders,
    fleet,
    story: `seed ${seed}: ${schedule.join(', ')}`,
  });
}
