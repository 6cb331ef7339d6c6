import { DONE, type Result, resultOf, tooLarge } from '@redeliver/core/driver';
import { groupBy, sharedController, withDeadline } from '@redeliver/core/internal';
import type { ProducerMessage } from 'pulsar-client';
import { classify } from '../errors.ts';
import type { Settings } from '../options.ts';
import { partitionOfKey } from './client-internals.ts';
import { OPERATION_TIMEOUT_MS } from './clients.ts';
import { BATCH, type OutgoingEntry, packEntries } from './entries.ts';
import { commandFrame, sendFrame } from './frames.ts';
import { countPartitions, Lookup } from './lookup.ts';
import { entryMetadata } from './protobuf.ts';
import type { BrokerSocket } from './socket.ts';

/** As in Pulsar's clients. */
const RECOUNT_PARTITIONS_MS = 60_000;
/** How many messages of a call go to one partition, where they have no key. */
const KEYLESS_RUN = 100;
const THIS_CLUSTER_ONLY = ['__local__'];

/** A producer as the broker has registered it, for one partition or for a topic that has none. */
interface Partition {
  readonly socket: BrokerSocket;
  readonly producerId: number;
  readonly producerName: string;
}

/**
 * Writes batches on connections of its own. The client's binding takes one native call and one callback for each message,
 * which cost more than all the rest of a send. It has no schemas, compression, encryption or chunks.
 */
export class DirectProducer {
  readonly #topic: string;
  readonly #name: string;
  readonly #ended = sharedController();
  #partitions: readonly Partition[] = [];
  #keylessTurn = Math.floor(Math.random() * 2 ** 16);

  /** `host` is one of the service URL that answers. The producer closes when `closed` aborts. */
  static async create(
    settings: Settings,
    host: string,
    topic: string,
    name: string,
    closed: AbortSignal,
  ): Promise<DirectProducer> {
    const producer = new DirectProducer(topic, name);
    const { signal } = producer.#ended;
    closed.addEventListener('abort', () => producer.close(), { signal });
    try {
      await producer.#connect(new Lookup(settings, host, name, signal), closed);
      return producer;
    } catch (error) {
      await producer.close();
      throw classify(error, name, topic);
    }
  }

  private constructor(topic: string, name: string) {
    this.#topic = topic;
    this.#name = name;
  }

  isConnected(): boolean {
    return !this.#ended.signal.aborted && this.#partitions.every(({ socket }) => socket.isOpen);
  }

  /** Sends that are not confirmed yet fail. */
  async close(): Promise<void> {
    this.#ended.abort();
  }

  /** Writes them all before it returns, so calls keep their order. It never rejects. */
  async sendAll(messages: readonly ProducerMessage[]): Promise<Result[]> {
    const { length } = this.#partitions;
    const byPartition = groupBy(messages.keys(), (index) => {
      const key = length > 1 ? messages[index]?.partitionKey : undefined;
      return key ? partitionOfKey(key, length) : (this.#keylessTurn + Math.floor(index / KEYLESS_RUN)) % length;
    });
    this.#keylessTurn += Math.ceil(messages.length / KEYLESS_RUN);

    const results = new Array<Result>(messages.length).fill(DONE);
    const confirmations: Promise<unknown>[] = [];
    for (const [number, indexes] of byPartition) {
      const partition = this.#partitions[number] as Partition;
      // Half, because the entry's metadata repeats the key.
      for (const entry of packEntries(messages, indexes, Math.min(BATCH.bytes, partition.socket.maxEntryBytes / 2))) {
        const failed = (error: unknown): void => {
          const result = resultOf(classify(error, this.#name, this.#topic));
          for (const index of entry.indexes) results[index] = result;
        };
        confirmations.push(
          this.#write(partition, entry, messages[entry.indexes[0] as number] as ProducerMessage).catch(failed),
        );
      }
    }
    await Promise.all(confirmations);
    return results;
  }

  async #write(
    { socket, producerId, producerName }: Partition,
    { indexes, metadata, payload }: OutgoingEntry,
    { deliverAt, disableReplication }: ProducerMessage,
  ): Promise<void> {
    await socket.request((id) => {
      const head = entryMetadata.encode({
        producerName,
        sequenceId: id,
        publishTime: Date.now(),
        replicateTo: disableReplication ? THIS_CLUSTER_ONLY : [],
        deliverAt,
        ...metadata,
      });
      if (head.length + payload.length > socket.maxEntryBytes) throw tooLarge(`topic ${this.#topic}`);
      return sendFrame({ id, producerId, count: indexes.length }, head, payload);
    });
  }

  /** Each step has its own time limit. With one for all, a broker that is merely slow would make us start over for ever. */
  async #connect(lookup: Lookup, closed: AbortSignal): Promise<void> {
    const step = <T>(call: () => Promise<T>): Promise<T> => withDeadline(OPERATION_TIMEOUT_MS, closed, call);
    const service = await step(() => lookup.service());
    const count = await step(() => countPartitions(service, this.#topic));
    const topics =
      count === 0 ? [this.#topic] : Array.from({ length: count }, (_, n) => `${this.#topic}-partition-${n}`);
    const register = async (topic: string, producerId: number): Promise<Partition> => {
      const socket = await step(() => lookup.owner(topic));
      const { producerSuccess } = await step(() =>
        socket.request((id) => commandFrame('producer', { id, topic, producerId })),
      );
      return { socket, producerId, producerName: producerSuccess?.producerName as string };
    };
    this.#partitions = await Promise.all(topics.map(register));
    const sockets = this.#partitions.map(({ socket }) => socket);
    await lookup.keepOnly(sockets);
    if (count > 0) this.#closeWhenResized(sockets[0] as BrokerSocket, count);
  }

  /** The producer that replaces this one will use the new partitions. */
  #closeWhenResized(socket: BrokerSocket, count: number): void {
    const recount = async (): Promise<void> => {
      if ((await countPartitions(socket, this.#topic).catch(() => count)) !== count) await this.close();
    };
    const timer = setInterval(recount, RECOUNT_PARTITIONS_MS).unref();
    this.#ended.signal.addEventListener('abort', () => clearInterval(timer));
  }
}
