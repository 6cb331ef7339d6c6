import type { Admin } from './admin.ts';

const CHECK_EVERY_MS = 3000;

/**
 * Notices that a topic has gone to another broker. A broker that hangs, or is cut off, loses its topics to the others
 * without closing its connections, and the client would take up to a minute to find that out. It needs the admin API,
 * and a lookup that fails proves nothing.
 */
export class OwnerWatch {
  readonly #admin: Admin;
  readonly #signal: AbortSignal;
  /** By partition, from when this was made. */
  readonly #owners: Promise<(readonly [string, string])[]>;
  #checks = 0;

  constructor(admin: Admin, topic: string, signal: AbortSignal) {
    this.#admin = admin;
    this.#signal = signal;
    this.#owners = this.#lookUpAll(topic).catch(() => []);
  }

  /** Calls back, perhaps more than once, until the function that it returns is called. */
  onMove(moved: () => void): () => void {
    let checking = false;
    const timer = setInterval(async () => {
      if (checking) return;
      checking = true;
      const hasMoved = await this.#checkNext().catch(() => false);
      checking = false;
      if (hasMoved) moved();
    }, CHECK_EVERY_MS).unref();
    return () => clearInterval(timer);
  }

  /** One partition at a time, so that a fleet of consumers costs the broker little. */
  async #checkNext(): Promise<boolean> {
    const owners = await this.#owners;
    const next = owners[this.#checks++ % owners.length];
    return next !== undefined && (await this.#admin.owner(next[0], this.#signal)) !== next[1];
  }

  async #lookUpAll(topic: string): Promise<(readonly [string, string])[]> {
    const partitions = await this.#admin.partitions(topic, this.#signal);
    return Promise.all(partitions.map(async (each) => [each, await this.#admin.owner(each, this.#signal)] as const));
  }
}
