import { randomUUID } from 'node:crypto';
import { rabbitmq as driver } from '@redeliver/rabbitmq';
import { connect } from 'amqplib';
import { expect } from 'vitest';
import type { ClusterProfile } from './profile.ts';

async function manage({ ports }, method, path, body?) {
  const response = await fetch(`http://127.0.0.1:${ports.management}/api/${path}`, {
    method,
    headers: { authorization: `Basic ${btoa('guest:guest')}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text && JSON.parse(text);
}

const queueOf = (resources) => encodeURIComponent(resources.find(({ role }) => role === 'queue').name);

async function leaderOf(nodes, resources) {
  const { node } = await manage(nodes[0], 'GET', `queues/%2F/${queueOf(resources)}?disable_stats=true`);
  return nodes.find(({ name }) => name === node);
}

async function onChannel({ url }, work) {
  const connection = (await connect(url)).on('error', () => {});
  try {
    return await work((await connection.createConfirmChannel()).on('error', () => {}));
  } finally {
    connection.close().catch(() => {});
  }
}

export const rabbitmq: ClusterProfile = {
  driver,
  options: {
    nodes: 3,
    ports: ['management'],
    files: { enabled_plugins: '[rabbitmq_management].\n' },
    settings: ({ bind, ports }) => ({
      'management.tcp.ip': bind,
      'management.tcp.port': ports.management,
      collect_statistics_interval: 1000,
      // Until this has passed, a queue goes on giving messages to the consumers of a frozen node. The default is 60.
      net_ticktime: 16,
    }),
  },
  roles: {
    leader: ({ nodes }, _, resources) => leaderOf(nodes, resources),
    async "consumers' node"({ nodes }) {
      const [consumer] = await manage(nodes[0], 'GET', 'consumers');
      return nodes.find(({ name }) => name === consumer?.channel_details.node) ?? nodes[0];
    },
  },

  /** A queue is led by the node that it was declared on, so it confirms again once it has elected another. */
  async watch(victim, survivor) {
    const queue = `witness-${randomUUID()}`;
    const write = (channel) => channel.sendToQueue(queue, Buffer.alloc(0)) && channel.waitForConfirms();
    await onChannel(victim, async (channel) => {
      await channel.assertQueue(queue, { arguments: { 'x-queue-type': 'quorum' } });
      await write(channel);
    });
    return () => onChannel(survivor, write).then(() => true);
  },

  /** Takes the group's queue off its leader, then gives that node a replica again. */
  async reassign({ nodes }, resources) {
    const { name: node } = await leaderOf(nodes, resources);
    const replicas = `queues/quorum/%2F/${queueOf(resources)}/replicas`;
    await manage(nodes[0], 'DELETE', `${replicas}/delete`, { node });
    // By default it would vote only some time later, and until then the queue could not survive the next fault.
    await manage(nodes[0], 'POST', `${replicas}/add`, { node, membership: 'voter' });
  },
};
