import type { Message } from '@aws-sdk/client-sqs';
import { throwIfFailed } from '../errors.ts';
import { depthOf } from './attributes.ts';
import { inBatches } from './batches.ts';
import { BATCH } from './limits.ts';
import type { SqsQueue } from './queue.ts';
import { EMPTY_TABLE, readTable, TABLE_GROUP, type Table, withTexts, writeTable } from './record-table.ts';

/** How long a writer has the table to itself, and so how long the others wait if it is killed. */
const WRITE_SECONDS = 5;

/** Gives a key's new texts. It is called again on its own result, and must then change nothing. */
export type Change = (texts: readonly string[]) => readonly string[];

/**
 * A small key-value store that all processes of a group share. It has crash markers, Lambda's FIFO attempts, the
 * operators' lock and canary replies.
 *
 * SQS cannot look a message up, and a poll may return any few. So all records are one message, the table, in one group
 * of a FIFO queue. Whoever receives it has seen everything, and SQS gives it to nobody else until it is replaced or
 * released. An empty poll never means "no records".
 */
export class Records {
  readonly #queue: SqsQueue;

  constructor(queue: SqsQueue) {
    this.#queue = queue;
  }

  async read(key: string, signal: AbortSignal): Promise<readonly string[]> {
    for (;;) {
      const messages = await this.#queue.receive({ max: BATCH, waitSeconds: 1, visibilitySeconds: 0 }, signal);
      if (messages.some((message) => !isTable(message))) await this.#write(key, (texts) => texts, signal);
      else if (messages.length > 0) return textsOf(readTable(messages, []), key);
      else await this.#createIfMissing(signal);
    }
  }

  /** Changes one key atomically, and resolves to its texts. */
  async update(key: string, change: Change, signal: AbortSignal): Promise<readonly string[]> {
    for (;;) {
      await this.#write(key, change, signal);
      // If a writer that stalled or died had replaced the same table first, SQS deduplicates our write and reports success.
      const texts = await this.read(key, signal);
      if (same(change(texts), texts)) return texts;
    }
  }

  async #write(key: string, change: Change, signal: AbortSignal): Promise<void> {
    const { tables, legacy } = await this.#take(signal);
    const table = readTable(tables, legacy);
    const texts = change(textsOf(table, key));
    const receipts = [...tables, ...legacy].map(({ ReceiptHandle = '' }) => ReceiptHandle);
    if (receipts.length === 1 && same(texts, textsOf(table, key))) return this.#release(receipts, signal);

    try {
      // With the old table's id as the deduplication id, SQS stores only one successor of it.
      await this.#send(withTexts(table, key, texts), tables.at(-1)?.MessageId ?? '', signal);
    } catch (thrown) {
      await this.#release(receipts, signal);
      throw thrown;
    }
    throwIfFailed(await inBatches(receipts, (some) => this.#queue.delete(some, signal)));
  }

  /** Waits for the table. Release 0.1.0 wrote one message for each record, and any of those that arrive are taken too. */
  async #take(signal: AbortSignal): Promise<{ tables: Message[]; legacy: Message[] }> {
    const legacy = new Map<string | undefined, Message>();
    for (;;) {
      const messages = await this.#queue.receive(
        { max: BATCH, waitSeconds: 1, visibilitySeconds: WRITE_SECONDS },
        signal,
      );
      for (const message of messages) if (!isTable(message)) legacy.set(message.MessageId, message);
      const tables = messages.filter(isTable);
      if (tables.length > 0) return { tables, legacy: [...legacy.values()] };
      if (messages.length === 0) await (legacy.size > 0 ? this.#create(signal) : this.#createIfMissing(signal));
    }
  }

  /** The count tells a missing table from one that a writer has. It lags by a minute, which `#create` allows for. */
  async #createIfMissing(signal: AbortSignal): Promise<void> {
    if (depthOf(await this.#queue.attributes(signal)).total === 0) await this.#create(signal);
  }

  /** The fixed deduplication id makes SQS drop any other first table for five minutes. */
  #create(signal: AbortSignal): Promise<void> {
    return this.#send(EMPTY_TABLE, 'first', signal);
  }

  async #send(table: Table, MessageDeduplicationId: string, signal: AbortSignal): Promise<void> {
    const entry = { MessageBody: writeTable(table), MessageGroupId: TABLE_GROUP, MessageDeduplicationId };
    throwIfFailed(await this.#queue.send([entry], signal));
  }

  /** If this fails, they return by themselves. */
  async #release(receipts: readonly string[], signal: AbortSignal): Promise<void> {
    const changes = receipts.map((receipt) => ({ receipt, seconds: 0 }));
    await inBatches(changes, (some) => this.#queue.changeVisibility(some, signal));
  }
}

const isTable = (message: Message): boolean => message.Attributes?.MessageGroupId === TABLE_GROUP;

const textsOf = (table: Table, key: string): readonly string[] => table.entries.get(key)?.texts ?? [];

const same = (a: readonly string[], b: readonly string[]): boolean => a.join('\n') === b.join('\n');
