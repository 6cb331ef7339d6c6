import { pulsar as driver } from '@redeliver/pulsar';
import { expect } from 'vitest';
import type { ClusterProfile } from './profile.ts';

async function ask({ ports }, path, method = 'GET') {
  const response = await fetch(`http://127.0.0.1:${ports.admin}/${path}`, { method });
  const text = await response.text();
  expect(response.ok, text).toBe(true);
  return text && JSON.parse(text);
}

const ownerOf =
  (role) =>
  async ({ nodes }, _, resources) => {
    const topic = resources.find((resource) => resource.role === role && resource.kind.includes('topic')).name;
    const { httpUrl } = await ask(nodes[0], `lookup/v2/topic/persistent/public/default/${topic.split('/').at(-1)}`);
    return nodes.find(({ name }) => httpUrl.endsWith(name));
  };

export const pulsar: ClusterProfile = {
  driver,
  options: { nodes: 2 },
  roles: { leader: ownerOf('source'), "retry topic's owner": ownerOf('retry') },
  // A broker's topics are free for another once its session has ended, which also takes it off this list.
  watch: async (victim, survivor) => async () => !(await ask(survivor, 'admin/v2/brokers')).includes(victim.name),
  reassign: ({ nodes }) => ask(nodes[0], 'admin/v2/namespaces/public/default/unload', 'PUT'),
};
