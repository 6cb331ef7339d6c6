// Kafka's static membership: a consumer that joins with the instance id of a dead member takes its place at once, and
// the group does not wait for that member's session to end. Taking a live member's id would run its records twice.
//
// So each id is `redeliver-<scope>-<random>`, and its owner listens on an abstract Unix socket of that name, which the
// kernel frees when the process dies. A consumer takes over only an id of its own scope whose socket it can bind.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, readlink } from 'node:fs/promises';
import { createServer, type Server } from 'node:net';
import { hostname } from 'node:os';
import type { Route } from '@redeliver/core/driver';

const RANDOM_BYTES = 6;
/** Node's releases pad a shorter name differently, and would not see each other's sockets. */
const SOCKET_NAME_BYTES = 108;

/** Names the processes that share our abstract sockets: those in the same network namespace of the same running kernel. */
async function socketNamespace(): Promise<string[]> {
  return [hostname(), await readFile('/proc/sys/kernel/random/boot_id', 'utf8'), await readlink('/proc/self/ns/net')];
}

/** One consumer's `group.instance.id`. */
export class InstanceId {
  /** There is none before `claim`, and after `release`. */
  value: string | undefined;
  /** Whether it was taken from a member that may still be alive, on another machine. */
  contested = false;
  readonly #prefix: string;
  readonly #configured: boolean;
  #socket: Server | undefined;

  private constructor(scope: readonly string[], configured: boolean) {
    this.#prefix = `redeliver-${createHash('sha256').update(JSON.stringify(scope)).digest('hex').slice(0, 16)}-`;
    this.#configured = configured;
  }

  /** `configured` is the option `instanceId`. Without it only Linux has a scope, and elsewhere a member is dynamic. */
  static async for({ source }: Route, configured: string | undefined): Promise<InstanceId | undefined> {
    const scope = configured === undefined ? await socketNamespace().catch(() => undefined) : [configured];
    return scope && new InstanceId([source, ...scope], configured !== undefined);
  }

  /** Takes the id of a dead one of these members, or else a new id. A static member's id starts with its instance id. */
  async claim(memberIds: readonly string[]): Promise<void> {
    this.release();
    const prefix = this.#prefix;
    const inScope = memberIds.filter((id) => id.startsWith(prefix));
    for (const id of inScope.map((each) => each.slice(0, prefix.length + 2 * RANDOM_BYTES))) {
      this.contested = this.#configured;
      if (await this.#take(id)) return;
    }
    this.contested = false;
    await this.#take(prefix + randomBytes(RANDOM_BYTES).toString('hex'));
  }

  release(): void {
    this.#socket?.close();
    this.value = undefined;
  }

  /** Where no socket can be bound at all, only a configured scope gives an id. */
  async #take(id: string): Promise<boolean> {
    const path = `\0${id}`.padEnd(SOCKET_NAME_BYTES, '.');
    // `exclusive`, or the workers of node:cluster would share the socket.
    this.#socket = createServer((peer) => peer.destroy()).listen({ path, exclusive: true });
    const taken = await once(this.#socket.unref(), 'listening').then(
      () => true,
      ({ code }) => this.#configured && code !== 'EADDRINUSE',
    );
    if (taken) this.value = id;
    return taken;
  }
}
