// A cluster that clients reach across a network. Its nodes advertise a second loopback address, where a `Distance` listens.
import { type Settings, type Site, startBroker } from '@redeliver/brokers';
import type { ObtainedBroker } from '../brokers/obtain.ts';
import { ensurePulsarClient } from '../brokers/pulsar-client.ts';
import { Distance } from './distance.ts';

const ROUND_TRIP_MS = 2;
const FAR = '127.0.0.2';

interface Layout {
  readonly nodes: number;
  /** The ports that carry messages between clients and the cluster. */
  readonly delayed: readonly string[];
  /** Makes a node advertise the far address to clients. */
  advertise(site: Site): Settings;
}

const LAYOUTS = {
  rabbitmq: { nodes: 3, delayed: ['amqp'], advertise: () => ({}) },
  kafka: {
    nodes: 3,
    delayed: ['plaintext'],
    // Replication has a listener of its own, so that it is not delayed.
    advertise: ({ ports: { plaintext, controller, peers } }) => ({
      listeners: `PLAINTEXT://127.0.0.1:${plaintext},CONTROLLER://127.0.0.1:${controller},PEERS://127.0.0.1:${peers}`,
      'advertised.listeners': `PLAINTEXT://${FAR}:${plaintext},PEERS://127.0.0.1:${peers}`,
      'listener.security.protocol.map': 'CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,PEERS:PLAINTEXT',
      'inter.broker.listener.name': 'PEERS',
    }),
  },
  // The gRPC proxy also finds brokers by what they advertise, so a call through it crosses the network twice.
  rocketmq: { nodes: 2, delayed: ['proxy', 'broker'], advertise: () => ({ brokerIP1: FAR }) },
  pulsar: {
    nodes: 2,
    delayed: ['pulsar'],
    advertise: ({ ports }) => ({
      advertisedListeners: `far:pulsar://${FAR}:${ports.pulsar}`,
      internalListenerName: 'far',
    }),
  },
} satisfies Record<string, Layout>;

export const CLUSTERED = Object.keys(LAYOUTS);

export async function startFarCluster(name: string): Promise<ObtainedBroker> {
  const { nodes, delayed, advertise }: Layout = LAYOUTS[name as keyof typeof LAYOUTS];
  if (name === 'pulsar') await ensurePulsarClient();
  const distance = new Distance(ROUND_TRIP_MS);
  const listening = new Map<number, Promise<number>>();
  // Nodes call the advertised address while they start, so it must listen as soon as their ports are known.
  const settings = (site: Site): Settings => {
    for (const port of delayed.map((each) => site.ports[each] as number)) {
      if (!listening.has(port)) listening.set(port, distance.before(port, { host: FAR, port }));
    }
    return advertise(site);
  };
  const cluster = await startBroker(name as keyof typeof LAYOUTS, {
    nodes,
    ports: ['peers'],
    settings,
    runner: 'process',
  });
  await Promise.all(listening.values());
  // Some peers take only one address, so all contenders start from the first node.
  return { ...cluster, url: cluster.nodes[0].url.replace('127.0.0.1', FAR) };
}
