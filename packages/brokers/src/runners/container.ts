import { BrokerError } from '../broker-error.ts';
import { describeBroker } from '../catalog.ts';
import { withProgress } from '../progress.ts';
import type { Runner } from '../runner.ts';

// Copied files belong to root, so the image's user takes them into a folder that it can write to.
const staging = '/redeliver';
const dir = '/tmp/redeliver';
const boot = `mkdir -p ${dir} && cd ${dir} && cp -R ${staging}/. . && exec sh -e start.sh`;

/** Testcontainers takes a second to load, which those who run processes need not wait for. */
async function engine() {
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient();
}

export function engineAnswers(): Promise<boolean> {
  return engine().then(
    () => true,
    () => false,
  );
}

/** Runs each broker in its official image, with the same files and script as a process would have. */
export const containerRunner: Runner = {
  async check() {
    await engine().catch((cause) => {
      const problem = /MODULE_NOT_FOUND$/.test(cause.code)
        ? 'Containers need the package testcontainers. Install it'
        : 'No Docker engine answers. Start one, point DOCKER_HOST at one';
      const message = `${problem}, or set REDELIVER_RUNNER=process.`;
      throw new BrokerError('MISSING_PREREQUISITE', message, { cause });
    });
  },

  async create(spec) {
    const { name: official, jars = '', user } = describeBroker(spec.name).image;
    const image = spec.image ?? official;
    const launch = spec.launch({ dir, bind: '0.0.0.0' });
    const files = Object.entries({ ...launch.files, 'start.sh': launch.script });
    await pull(image);

    const { LoopbackContainer } = await import('./loopback-container.ts');
    const { network } = spec;
    const definition = new LoopbackContainer(image, 'ports' in network ? network.ports : [])
      .withEntrypoint(['sh', '-c'])
      .withCommand([boot])
      .withEnvironment({ JARS: jars })
      .withAutoCleanup(!spec.detached)
      .withCopyContentToContainer(
        files.map(([name, content]) => ({ content: Buffer.from(content), target: `${staging}/${name}`, mode: 0o644 })),
      );
    if (user) definition.withUser(user);

    // Testcontainers creates and starts in one step, so the container is made by the first `start`.
    const client = await engine();
    let id = '';
    let printed = 0;
    const container = () => client.container.getById(id);
    const running = async () => id !== '' && (await containerRuns({ id }));
    const log = async () => textOf(await container().logs({ stdout: true, stderr: true }));

    return {
      launch,
      handle: () => ({ runner: 'container', id }),
      async start() {
        if (id) {
          printed = (await log()).length;
          await container().start();
        } else {
          // Nodes advertise 127.0.0.1 to clients and to each other, so they share one network, as in a pod.
          const owner = 'of' in network ? network.of.handle() : undefined;
          if (owner?.runner === 'container') definition.withNetworkMode(`container:${owner.id}`);
          await definition.start().finally(() => {
            id = definition.id;
          });
        }
      },
      running,
      output: async () => (await log()).slice(printed),
      halt: (graceMs) => client.container.stop(container(), { timeout: graceMs }),
      // The broker is the container's first process. Unlike a pause, a signal works without cgroups.
      async signal(signal) {
        if (await running()) await container().kill({ signal });
      },
      // Testcontainers decides on clean-up when it creates a container.
      detach() {},
      remove: () => (id ? removeContainer({ id }) : Promise.resolve()),
    };
  },
};

async function pull(image: string): Promise<void> {
  const { ImageName } = await import('testcontainers');
  const client = await engine();
  const name = ImageName.fromString(image);
  if (await client.image.exists(name)) return;
  await withProgress(`Pulling ${image}`, () => client.image.pull(name)).catch((cause) => {
    const message = `The image ${image} could not be pulled (${cause.message}). Check the engine's network, or set REDELIVER_RUNNER=process.`;
    throw new BrokerError('DOWNLOAD_FAILED', message, { cause });
  });
}

/** The engine sends a log as frames, each with eight bytes in front of which the last four are its length. */
function textOf(frames: Buffer): string {
  const parts: Buffer[] = [];
  for (let at = 0; at + 8 <= frames.length; ) {
    const end = at + 8 + frames.readUInt32BE(at + 4);
    parts.push(frames.subarray(at + 8, end));
    at = end;
  }
  return Buffer.concat(parts).toString();
}

export async function containerRuns({ id }: { id: string }): Promise<boolean> {
  const details = await (await engine()).container.getById(id).inspect().catch(unlessGone);
  return details?.State.Running ?? false;
}

export async function removeContainer({ id }: { id: string }): Promise<void> {
  const client = await engine();
  const container = client.container.getById(id);
  // Podman would give a running container ten seconds before a forced removal.
  await client.container.stop(container, { timeout: 0 }).catch(unlessGone);
  await container.remove({ v: true, force: true }).catch(unlessGone);
}

function unlessGone(error: { statusCode?: number }): undefined {
  if (error.statusCode !== 404) throw error;
  return undefined;
}
