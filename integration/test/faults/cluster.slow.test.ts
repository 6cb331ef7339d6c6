import { expect, it } from 'vitest';
import { clusterNames, startCluster } from './cluster.ts';
import { clusterLoad } from './cluster-load.ts';

// New messages must run while the leader is still away. How soon they do is for `npm run faults`, on a quiet machine.
it.for(clusterNames)(
  'a %s cluster loses nothing, and goes on without its leader',
  { timeout: 600_000 },
  async (name) => {
    await using cluster = await startCluster(name);
    const size = { messages: 2000, faults: 1, kinds: /kill the leader/ };
    const { recoveries } = await clusterLoad(cluster, { ...size, seed: 1, ordering: 'none' });
    expect(recoveries).toHaveLength(1);
  },
);
