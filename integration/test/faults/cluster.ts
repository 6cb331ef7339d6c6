import { setTimeout as delay } from 'node:timers/promises';
import { startBroker } from '@redeliver/brokers';
import { plan } from '@redeliver/core';
import { vi } from 'vitest';
import { ensurePulsarClient } from '../../src/brokers/pulsar-client.ts';
import { kafka } from './clusters/kafka.ts';
import { pulsar } from './clusters/pulsar.ts';
import { rabbitmq } from './clusters/rabbitmq.ts';
import { rocketmq } from './clusters/rocketmq.ts';
import { STALL_MS } from './load.ts';

const PROFILES = { kafka, rabbitmq, rocketmq, pulsar };
export const clusterNames = Object.keys(PROFILES);

/** Repeats a question to a cluster that may still be recovering from the last fault. */
const patiently = (ask) => vi.waitFor(ask, { timeout: STALL_MS, interval: 500 });

/** Asks anew every second, without waiting for a question that has gone to a frozen node. */
async function until(holds, what) {
  const deadline = performance.now() + STALL_MS;
  const answered = new AbortController();
  while (!answered.signal.aborted) {
    if (performance.now() > deadline) throw new Error(`Still waiting for ${what} after ${STALL_MS} ms.`);
    holds().then(
      (yes) => yes && answered.abort(),
      () => {},
    );
    await delay(1000, undefined, { signal: answered.signal }).catch(() => {});
  }
}

export async function startCluster(name) {
  const profile = PROFILES[name];
  if (name === 'pulsar') await ensurePulsarClient();
  const server = await startBroker(name, profile.options);
  const url = server.url + (profile.query ?? '');
  const { driver } = profile;

  /**
   * The faults, by name. Each calls `strikeWhen` once it is ready to strike, and `failedOver` when the cluster itself has
   * failed over. A lost node stays away until that resolves.
   */
  function faults(subscription) {
    const { resources } = plan(driver(url), subscription);
    const lose = (how, find) => async (strikeWhen, failedOver) => {
      const victim = await patiently(() => find(server, subscription, resources));
      const survivor = server.nodes.find((node) => node !== victim);
      const hasFailedOver = await patiently(() => profile.watch(victim, survivor));
      await strikeWhen();
      await victim[how]();
      try {
        await until(hasFailedOver, `${name} itself to fail over`);
        await failedOver();
      } finally {
        await victim.start();
      }
    };
    const operate = (action) => (strikeWhen, failedOver) => strikeWhen().then(action).then(failedOver);
    const losses = Object.entries(profile.roles).flatMap(([role, find]) =>
      ['kill', 'freeze'].map((how) => [`${how} the ${role}`, lose(how, find)]),
    );
    return {
      ...Object.fromEntries(losses),
      'restart each node': operate(async () => {
        for (const node of server.nodes) await node.restart();
      }),
      reassign: operate(() => patiently(() => profile.reassign(server, resources))),
    };
  }

  return {
    name,
    url,
    profile,
    /** For the bare client, which reads the cluster only while it is whole. */
    bareUrl: server.nodes[0].url,
    connect: () => driver(url),
    faults,
    [Symbol.asyncDispose]: server.stop,
  };
}
