import { setTimeout as delay } from 'node:timers/promises';
import { provision } from '@redeliver/core';
import { mixedLoad, POLICY, seeded } from '../../src/faults/workload.ts';
import { uniqueName } from '../harnesses.ts';
import { consumerFaults, startFleet } from './fleet.ts';
import { expectCleanBooks, KEYS, publishAll, STALL_MS, shuffled } from './load.ts';

/** The default. */
export const LEASE_MS = 30_000;
/** Messages of as many keys, which is enough to reach every partition. */
const BATCH = 100;

/** Publishes new orders, and resolves to the time until all of them have run. */
async function timeToFlow(send, fleet, probes) {
  const startedAt = performance.now();
  const waiting = new Set(probes.map(({ n }) => n));
  let read = (await fleet.runs()).length;
  const sent = send(probes);
  // A publish that fails for good is reported by the last line, and one that hangs by the loop.
  sent.catch(() => {});
  while (waiting.size > 0) {
    if (performance.now() - startedAt > STALL_MS) {
      throw new Error(
        `${waiting.size} new messages had not run ${STALL_MS} ms after the failover.\n${fleet.errors.join('\n')}`,
      );
    }
    await delay(100);
    const runs = await fleet.runs();
    while (read < runs.length) waiting.delete(runs[read++].n);
  }
  const ms = Math.round(performance.now() - startedAt);
  await sent;
  return ms;
}

/** Half at once, and the rest in a trickle for as long as the fault lasts. */
async function publishThrough(send, orders, faultEnded) {
  let at = Math.ceil(orders.length / 2);
  await send(orders.slice(0, at));
  for (; at < orders.length && !faultEnded.aborted; at += BATCH / 2) {
    await Promise.all([send(orders.slice(at, at + BATCH / 2)), delay(1000)]);
  }
  await send(orders.slice(at));
}

/**
 * Publishes a mixed load to two consumer processes while faults strike the cluster, then audits it. After each failover,
 * with the lost node still away, new messages must run. `recoveries` has how long that took.
 */
export async function clusterLoad(cluster, { seed, messages, faults, ordering, kinds = /./, log = () => {} }) {
  const { name, url } = cluster;
  const random = seeded(seed);
  const orders = mixedLoad(messages, KEYS, random);
  const route = { source: uniqueName('cluster'), group: uniqueName('cluster'), ordering };
  const subscription = { ...route, policy: POLICY };
  await using broker = cluster.connect();
  await provision(broker, subscription);
  const keepsOrder = !cluster.profile.reordersOnFailover;
  await using fleet = await startFleet({ name, url, subscription: route, leaseMs: LEASE_MS, seed });
  const send = (some) => publishAll(broker, route.source, some);

  const all = cluster.faults(subscription);
  for (const [kind, strike] of Object.entries(consumerFaults(fleet, random))) {
    all[kind] = (strikeWhen) => strikeWhen().then(strike);
  }
  const chosen = Object.keys(all).filter((kind) => kinds.test(kind));
  if (chosen.length === 0) throw new Error(`No fault matches ${kinds}. They are: ${Object.keys(all).join(', ')}.`);
  const schedule = shuffled(chosen, faults, random);
  const share = Math.ceil(messages / faults);
  const recoveries = [];

  for (const [index, kind] of schedule.entries()) {
    const load = orders.slice(index * share, (index + 1) * share);
    // With ordering, a key may rightly wait for the lost node, and a probe would overtake the load.
    const probes = ordering === 'key' ? [] : load.splice(-BATCH);
    const ended = new AbortController();
    let publishing: Promise<void>;
    const strikeWhen = () => {
      publishing = publishThrough(send, load, ended.signal);
      publishing.catch(() => {});
      return fleet.reached(index * share);
    };
    const failedOver = async () => {
      if (probes.length > 0) recoveries.push({ kind, ms: await timeToFlow(send, fleet, probes.splice(0)) });
    };
    const measured = recoveries.length;
    await all[kind](strikeWhen, failedOver)
      .catch((cause) => Promise.reject(new Error(`Fault ${index + 1}, "${kind}": ${cause.message}`, { cause })))
      .finally(() => ended.abort());
    await publishing;
    // After a consumer's fault, its lease must have run out before the next failover is timed.
    await timeToFlow(send, fleet, probes);
    const flow = recoveries.length > measured ? `, new messages ran ${recoveries.at(-1).ms} ms after the failover` : '';
    log(`${name}, fault ${index + 1} of ${faults}: ${kind}${flow}`);
  }

  const story = `seed ${seed}: ${schedule.join(', ')}`;
  const books = await expectCleanBooks({ name, url: cluster.bareUrl, subscription, orders, fleet, story, keepsOrder });
  return { ...books, recoveries };
}
