import { randomBytes } from 'node:crypto';
import { BrokerError } from './broker-error.ts';
import { type BrokerName, describeBroker } from './catalog.ts';
import { type Cluster, type Description, resolveSettings } from './description.ts';
import { type BrokerNode, type Controls, SerialQueue, type Supervised, shutdownGraceMs, supervise } from './node.ts';
import type { BrokerOptions } from './options.ts';
import { accepts, type Reservation, reservePorts } from './ports.ts';
import type { BrokerHandle, InstanceSpec, Runner } from './runner.ts';

/** A real broker, of one node or several. Its controls act on all of them at once. */
export interface Broker<Name extends BrokerName = BrokerName, Port extends string = string>
  extends Controls,
    AsyncDisposable {
  readonly name: Name;
  /** What the broker's driver takes. It stays the same for the broker's whole life, as do the ports. */
  readonly url: string;
  /** The first node's. */
  readonly ports: Readonly<Record<Port, number>>;
  readonly nodes: readonly [BrokerNode<Port>, ...BrokerNode<Port>[]];
  /** Set by Pulsar's `tokenAuth`. */
  readonly token: string | undefined;
  readonly handle: BrokerHandle;
  /** Ends the broker for good, and deletes its data. */
  stop(): Promise<void>;
}

/** Takes one broker from nothing to ready, and leaves nothing behind if it cannot. */
export async function bringUp(runner: Runner, name: BrokerName, options: BrokerOptions<BrokerName, string>) {
  const description = describeBroker(name);
  const { nodes: count = 1, image, detached = false, startTimeoutMs = 180_000 } = options;
  const reservations: Reservation[] = [];
  const nodes: Supervised[] = [];
  let shared: Supervised | undefined;
  const steps = new SerialQueue(name);

  const parts = () => (shared ? [...nodes, shared] : nodes);
  const onAll = (step: (part: Supervised) => Promise<void>) => Promise.all(parts().map(step));
  /** The nodes go down together, and before the services that they share. */
  const takeDown = async (step: (part: Supervised) => Promise<void>) => {
    await Promise.all(nodes.map(step));
    if (shared) await step(shared);
  };
  /** The nodes start together, since each may wait for a quorum. */
  async function start(): Promise<void> {
    await shared?.controls.start();
    await Promise.all(nodes.map(({ controls }) => controls.start()));
    await shared?.until(shared.instance.launch.serving ?? (() => true));
  }
  const stop = () =>
    steps.finish(() =>
      takeDown((part) => part.remove()).finally(() => {
        for (const { release } of reservations) release();
      }),
    );

  async function create(cluster: Cluster, node: number, launch: Description['launch'], label: string) {
    const spec: InstanceSpec = {
      name,
      image,
      detached,
      network: shared ? { of: shared.instance } : { ports: [...new Set(cluster.nodes.flatMap(Object.values))] },
      launch(place) {
        const site = { ...place, node, ports: cluster.nodes[node] ?? {} };
        const own = launch(site, resolveSettings(options.settings, site), options, cluster);
        return { ...own, files: { ...own.files, ...options.files } };
      },
    };
    return supervise(label, await runner.create(spec), startTimeoutMs);
  }

  try {
    while (reservations.length < count) {
      reservations.push(await reservePorts([...description.ports, ...(options.ports ?? [])]));
    }
    const cluster = clusterOn(reservations, description);
    if (count > 1 && description.shared) {
      shared = await create(cluster, 0, description.shared.launch, `What the nodes of ${name} share`);
    }
    for (let node = 0; node < count; node++) {
      nodes.push(await create(cluster, node, description.launch, count > 1 ? `Node ${node} of ${name}` : name));
    }
    await start();
    await requireReachable(name, cluster);

    const views = nodes.map(({ controls, instance }, node): BrokerNode => {
      const ports = cluster.nodes[node] ?? {};
      return {
        ...controls,
        name: description.nodeName({ node, ports }),
        url: description.url([ports]),
        ports,
        get handle() {
          return instance.handle();
        },
      };
    }) as [BrokerNode, ...BrokerNode[]];
    const broker: Broker = {
      name,
      url: description.url(cluster.nodes),
      ports: views[0].ports,
      nodes: views,
      token: description.token?.(cluster, options),
      get handle(): BrokerHandle {
        return shared
          ? { runner: 'cluster', parts: parts().map(({ instance }) => instance.handle()) }
          : views[0].handle;
      },
      restart: () => steps.add(() => takeDown((part) => part.halt(shutdownGraceMs)).then(start)),
      kill: () => steps.add(() => takeDown((part) => part.halt(0))),
      freeze: () => steps.add(() => onAll(({ controls }) => controls.freeze())),
      thaw: () => steps.add(() => onAll(({ controls }) => controls.thaw())),
      start: () => steps.add(start),
      stop,
      [Symbol.asyncDispose]: stop,
    };
    return { broker, instances: parts().map(({ instance }) => instance) };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Gives every node the first node's numbers for the ports of the shared services. */
function clusterOn(reservations: readonly Reservation[], { shared }: Description): Cluster {
  const common = Object.entries(reservations[0]?.ports ?? {}).filter(([port]) => shared?.ports.includes(port));
  const nodes = reservations.map(({ ports }) => ({ ...ports, ...Object.fromEntries(common) }));
  return { nodes, secret: randomBytes(16).toString('hex') };
}

async function requireReachable(name: string, { nodes }: Cluster): Promise<void> {
  const [port = 0] = Object.values(nodes[0] ?? {});
  if (await accepts(port)) return;
  throw new BrokerError(
    'START_FAILED',
    `${name} started, but is not on 127.0.0.1:${port}. If the Docker engine is on another host, set REDELIVER_RUNNER=process.`,
  );
}
