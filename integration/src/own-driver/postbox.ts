// Postbox is a broker made up for this example, with its client. It knows nothing of Redeliver.

export interface Item<M> {
  readonly message: M;
  readonly storedAt: number;
  readonly visibleAt: number;
  deliveries: number;
  holder?: Reader;
}

/** What a reader takes is hidden from others until it is deleted, or the reader leaves. */
export interface Reader {
  dropped(cause: Error): void;
}

export class Queue<M> {
  readonly items = new Set<Item<M>>();
  /** In the order that they joined. */
  readonly readers = new Set<Reader>();
  readonly counters = new Map<string, number>();

  put(message: M, delayMs = 0): void {
    this.items.add({ message, storedAt: Date.now(), visibleAt: Date.now() + delayMs, deliveries: 0 });
  }

  take(reader: Reader, max: number, visibleBy = Date.now()): Item<M>[] {
    const free = [...this.items].filter(({ holder, visibleAt }) => !holder && visibleAt <= visibleBy);
    return free.slice(0, max).map((item) => Object.assign(item, { holder: reader, deliveries: item.deliveries + 1 }));
  }

  leave(reader: Reader): void {
    this.readers.delete(reader);
    for (const item of this.items) if (item.holder === reader) item.holder = undefined;
  }
}

export class Server<M> {
  readonly maxBytes = 256 * 1024;
  readonly queues = new Map<string, Queue<M>>();
  /** The queues that get a copy of what is published, by topic. */
  readonly topics = new Map<string, Set<Queue<M>>>();
}

export class ConnectionLost extends Error {}

/** Carries a request to the server and its answer back, or throws `ConnectionLost`. */
export type Network = <T>(request: () => T) => Promise<T>;

export class Client<M> {
  readonly #server: Server<M>;
  readonly #network: Network;
  readonly readers = new Set<Reader>();

  constructor(server: Server<M>, network: Network = async (request) => request()) {
    this.#server = server;
    this.#network = network;
  }

  async call<T>(request: (server: Server<M>) => T): Promise<T> {
    try {
      return await this.#network(() => request(this.#server));
    } catch (error) {
      if (error instanceof ConnectionLost) this.disconnect(error);
      throw error;
    }
  }

  leave(reader: Reader): void {
    this.readers.delete(reader);
    for (const queue of this.#server.queues.values()) queue.leave(reader);
  }

  /** The next call connects again. Without a cause, readers are not told. */
  disconnect(cause?: Error): void {
    for (const reader of [...this.readers]) {
      this.leave(reader);
      if (cause) reader.dropped(cause);
    }
  }
}
