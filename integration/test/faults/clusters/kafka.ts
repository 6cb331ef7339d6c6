import { kafka as driver } from '@redeliver/kafka';
import kafkajs from 'kafkajs';
import { vi } from 'vitest';
import type { ClusterProfile } from './profile.ts';

async function asking(node, question) {
  const brokers = [`127.0.0.1:${node.ports.plaintext}`];
  const client = new kafkajs.Kafka({ brokers, logLevel: 0, requestTimeout: 15_000, retry: { retries: 2 } });
  const admin = client.admin();
  await admin.connect();
  return question(admin).finally(() => admin.disconnect());
}

const partitionsOf = async (admin, topic) =>
  (await admin.fetchTopicMetadata({ topics: [topic] })).topics[0].partitions.sort(
    (a, b) => a.partitionId - b.partitionId,
  );

const leaderOf = (nodes, topic, index) =>
  asking(nodes[0], async (admin) => nodes[(await partitionsOf(admin, topic))[index].leader - 1]);

const javaHash = (text) => [...text].reduce((hash, char) => (Math.imul(hash, 31) + char.charCodeAt(0)) | 0, 0);

export const kafka: ClusterProfile = {
  driver,
  options: { nodes: 3, settings: { 'leader.imbalance.check.interval.seconds': 10 } },
  query: '?partitions=6',
  roles: {
    leader: ({ nodes }, { source }) => leaderOf(nodes, source, 0),
    coordinator: ({ nodes }, { group }) => leaderOf(nodes, '__consumer_offsets', Math.abs(javaHash(group)) % 3),
  },

  // The controller takes a broker off the list in the same write in which it gives its partitions new leaders.
  watch: async (victim, survivor) => async () => {
    const { brokers } = await asking(survivor, (admin) => admin.describeCluster());
    return brokers.every(({ nodeId }) => String(nodeId) !== victim.name);
  },

  /** Takes every partition of the subscription away from its leader, then gives that broker a replica again. */
  reassign: ({ nodes }, resources) =>
    asking(nodes[0], async (admin) => {
      const existing = await admin.listTopics();
      const names = resources.map(({ name }) => name).filter((name) => existing.includes(name));
      const before = await Promise.all(names.map((topic) => partitionsOf(admin, topic)));
      for (const keepLeader of [false, true]) {
        const topics = names.map((topic, index) => ({
          topic,
          partitionAssignment: before[index].map(({ partitionId, leader, replicas }) => ({
            partition: partitionId,
            replicas: [...replicas.filter((id) => id !== leader), ...(keepLeader ? [leader] : [])],
          })),
        }));
        await admin.alterPartitionReassignments({ topics });
        await vi.waitUntil(async () => (await admin.listPartitionReassignments({})).topics.length === 0, {
          timeout: 120_000,
          interval: 500,
        });
      }
    }),
};
