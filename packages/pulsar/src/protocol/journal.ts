import type { Consumer, Message, MessageId } from 'pulsar-client';
import type { Connection } from '../connection.ts';
import type { TopicSubscription } from '../topology/names.ts';
import { fetching, fetchSome } from './fetch.ts';

/** A stored format: each record is one message, this as JSON, with `v: 1`. */
export interface JournalRecord {
  /** The record is open, which means in force, until a later one lists this key in `end`. */
  readonly key?: string;
  /** Keys whose earlier records this one ends. */
  readonly end?: readonly string[];
  /** When it ends by itself, in epoch milliseconds. */
  readonly until?: number;
  /** The addresses of the messages that it is about. */
  readonly ids?: readonly string[];
  /** On a record of what a consumer holds: these messages were also given to core to run. */
  readonly ran?: boolean;
  /** On a crash marker: the process that wrote it. */
  readonly by?: string;
  /** A consumer's reply to an operation. */
  readonly reply?: string;
}

const VERSION = 1;

/**
 * A small durable table on a topic. Its open records are the backlog of one Exclusive subscription, so the broker keeps
 * them as long as needed and no longer, and the subscription is the lock that lets one process at a time read them all.
 */
export class Journal {
  readonly #connection: Connection;
  readonly #place: TopicSubscription;

  constructor(connection: Connection, place: TopicSubscription) {
    this.#connection = connection;
    this.#place = place;
  }

  /** Resolves once the record is stored. */
  async append(record: JournalRecord, signal: AbortSignal): Promise<MessageId> {
    const { topic } = this.#place;
    const spec = {
      key: topic,
      topic,
      create: () => this.#connection.createProducer([{ topic, batchingEnabled: false }]),
    };
    const message = { data: Buffer.from(JSON.stringify({ v: VERSION, ...record })), disableReplication: true };
    return this.#connection.producers.use(spec, signal, (producer) =>
      this.#connection.call(topic, producer.send(message), signal),
    );
  }

  /** Resolves to the records that are open, and changes nothing. */
  read(signal: AbortSignal): Promise<JournalRecord[]> {
    return this.#exclusively(signal, async (consumer) => {
      const entries = (await this.#connection.admin.stats(this.#place, signal))?.msgBacklog ?? 0;
      const messages: Message[] = [];
      while (messages.length < entries) messages.push(...(await this.#fetch(consumer, signal)));
      return [...stillOpen(messages.map(parse), Date.now())];
    });
  }

  /** Appends a record, and resolves to the earlier ones that are still open. It deletes those that have ended. */
  exchange(record: JournalRecord, signal: AbortSignal): Promise<JournalRecord[]> {
    return this.#exclusively(signal, async (consumer) => {
      const last = (await this.append(record, signal)).toString();
      const messages: Message[] = [];
      for (let found = -1; found < 0; ) {
        const some = await this.#fetch(consumer, signal);
        found = some.findIndex((message) => message.getMessageId().toString() === last);
        messages.push(...(found < 0 ? some : some.slice(0, found + 1)));
      }
      const records = messages.map(parse);
      const open = stillOpen(records, Date.now());
      const ended = messages.filter((_, index) => records[index] && !open.has(records[index]));
      await Promise.allSettled(ended.map((message) => consumer.acknowledge(message)));
      return records.slice(0, -1).filter((each): each is JournalRecord => each !== undefined && open.has(each));
    });
  }

  async #exclusively<T>(signal: AbortSignal, use: (consumer: Consumer) => Promise<T>): Promise<T> {
    const config = { ...this.#place, ...fetching(100) };
    const consumer = (await this.#connection.tryExclusive(config, Number.POSITIVE_INFINITY, signal)) as Consumer;
    try {
      return await use(consumer);
    } finally {
      await this.#connection.call(this.#place.topic, consumer.close(), signal).catch(() => {});
    }
  }

  #fetch(consumer: Consumer, signal: AbortSignal): Promise<Message[]> {
    return this.#connection.call(this.#place.topic, fetchSome(consumer), signal);
  }
}

/** `undefined` for a record of a later release, which we leave alone. A message that is no record reads as one that has ended. */
function parse(message: Message): JournalRecord | undefined {
  try {
    const record = JSON.parse(message.getData().toString());
    if (record.v > VERSION) return undefined;
    return record.v === VERSION ? record : {};
  } catch {
    return {};
  }
}

export function stillOpen(records: readonly (JournalRecord | undefined)[], now: number): Set<JournalRecord> {
  const ended = new Set<string>();
  const open = new Set<JournalRecord>();
  for (const record of records.toReversed()) {
    if (record?.key !== undefined && !ended.has(record.key) && (record.until ?? now) >= now) open.add(record);
    for (const key of record?.end ?? []) ended.add(key);
  }
  return open;
}
