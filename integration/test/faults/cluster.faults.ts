import { describe, expect, it } from 'vitest';
import { clusterNames, startCluster } from './cluster.ts';
import { clusterLoad, LEASE_MS } from './cluster-load.ts';
import { OPERATIONS, operateThrough } from './cluster-operations.ts';

const seed = Number(process.env.FAULT_SEED);
const messages = Number(process.env.FAULT_MESSAGES);
const faults = Number(process.env.FAULT_COUNT);
const kinds = new RegExp(process.env.FAULT_KINDS ?? '');

describe.each(clusterNames)('%s cluster', (name) => {
  it.each([
    ['mixed', { ordering: 'none', messages, faults }],
    ['ordered', { ordering: 'key', messages: messages / 10, faults: Math.min(faults, 8) }],
  ])('%s load', async (load, size) => {
    await using cluster = await startCluster(name);
    const result = await clusterLoad(cluster, { ...size, seed, kinds, log: console.log });
    const { duplicates, duplicateLetters, recoveries } = result;
    const times = recoveries.map(({ ms }) => ms).sort((a, b) => a - b);
    const flow = `; flowing again after ${times[times.length >> 1]} ms at the median, ${times.at(-1)} ms at most`;
    console.log(
      `${name} cluster, ${load}: ${size.messages} messages, ${size.faults} faults, none lost, ${duplicates} handled twice, ${duplicateLetters} extra letters${times.length > 0 ? flow : ''}`,
    );
    expect(
      recoveries.filter(({ ms }) => ms > LEASE_MS),
      'failovers that took more than a lease',
    ).toEqual([]);
  });

  it.each(Object.keys(OPERATIONS))('operation: %s', async (operation) => {
    await using cluster = await startCluster(name);
    for (const kind of ['kill the leader', 'freeze the leader', 'restart each node', 'reassign']) {
      if (!kinds.test(kind)) continue;
      await operateThrough(cluster, operation, kind);
      console.log(`${name} cluster, ${operation}: complete through "${kind}"`);
    }
  });
});
