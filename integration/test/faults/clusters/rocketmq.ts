import { setTimeout as delay } from 'node:timers/promises';
import { rocketmq as driver } from '@redeliver/rocketmq';
import { expect } from 'vitest';
import { reconnecting } from '../../rocketmq/bare.ts';
import type { ClusterProfile } from './profile.ts';

const WIPE_WRITE_PERMISSION = 205;
const ADD_WRITE_PERMISSION = 327;

export const rocketmq: ClusterProfile = {
  driver,
  options: { nodes: 2 },
  // The proxy spreads keys over the queues of the brokers that are up.
  reordersOnFailover: true,
  // Each broker has its own copy of a group's settings, and none is copied to one that returns.
  missesOrderedProvisioning: true,
  // Every topic has queues on both, and neither leads.
  roles: { leader: async ({ nodes }) => nodes[0], 'second broker': async ({ nodes }) => nodes[1] },
  // Nothing is elected, so the other broker can take messages from the first moment.
  watch: async () => async () => true,

  /** Drains one broker for a while, as before maintenance. */
  async reassign({ nodes: [{ name: brokerName, ports }] }) {
    const nameServer = reconnecting(`127.0.0.1:${ports.namesrv}`);
    expect(await nameServer.ask(WIPE_WRITE_PERMISSION, { brokerName })).toMatchObject({ code: 0 });
    await delay(5000);
    expect(await nameServer.ask(ADD_WRITE_PERMISSION, { brokerName })).toMatchObject({ code: 0 });
    nameServer.close();
  },
};
