import type { Message } from '@aws-sdk/client-sqs';
import { throwIfFailed } from '../errors.ts';
import { depthOf } from './attributes.ts';
import { inBatches } from './batches.ts';
import { BATCH } from './limits.ts';
import type { SqsQueue } from './queue.ts';
import { EMPTY_TABLE, readTable, TABLE_GROUP, type Table, withTexts, writeTable } from './record-table.ts';

/** How long a writer has the table to itself, and so how long the others wait if it is killed. */
const WRITE_SECONDS = 5;

/** Gives a topic's new texts. It is called again on its own result, and must then change nothing. */
export type Change = (texts: readonly string[]) => readonly string[];

/**
 * Short texts by topic that all processes of a group share: crash markers, Lambda's FIFO attempts, the operators' lock
 * and canary replies.
 *
 * SQS cannot look a message up, and a poll may return any few. So all records are one message, the table, in one group
 * of a FIFO queue. Whoever receives it has seen everything, and SQS gives it to nobody else until it is replaced or
 * handed back. An empty poll never means "no records".
 */
export class Records {
  readonly #queue: SqsQueue;

  constructor(queue: SqsQueue) {
    this.#queue = queue;
  }

  async read(topic: string, signal: AbortSignal): Promise<readonly string[]> {
    for (;;) {
      const messages = await this.#queue.receive({ max: BATCH, waitSeconds: 1, hideSeconds: 0 }, signal);
      if (messages.some((message) => !isTable(message))) await this.#write(topic, (texts) => texts, signal);
      else if (messages.length > 0) return textsOf(readTable(messages, []), topic);
      else await this.#createIfMissing(signal);
    }
  }

  /** Changes one topic atomically, and resolves to its texts. */
  async update(topic: string, change: Change, signal: AbortSignal): Promise<readonly string[]> {
    for (;;) {
      await this.#write(topic, change, signal);
      // SQS drops a write without a word if a writer that stalled or died had replaced the same table first.
      const texts = await this.read(topic, signal);
      if (same(change(texts), texts)) return texts;
    }
  }

  async #write(topic: string, change: Change, signal: AbortSignal): Promise<void> {
    const { tables, singles } = await this.#take(signal);
    const table = readTable(tables, singles);
    const texts = change(textsOf(table, topic));
    const receipts = [...tables, ...singles].map(({ ReceiptHandle = '' }) => ReceiptHandle);
    if (receipts.length === 1 && same(texts, textsOf(table, topic))) return this.#handBack(receipts, signal);

    try {
      // The id of the table that is replaced lets SQS store only one successor of it.
      await this.#send(withTexts(table, topic, texts), tables.at(-1)?.MessageId ?? '', signal);
    } catch (thrown) {
      await this.#handBack(receipts, signal);
      throw thrown;
    }
    throwIfFailed(await inBatches(receipts, (some) => this.#queue.delete(some, signal)));
  }

  /** Waits for the table. Release 0.1.0 wrote each record as a single message, and those that come first are taken too. */
  async #take(signal: AbortSignal): Promise<{ tables: Message[]; singles: Message[] }> {
    const singles = new Map<string | undefined, Message>();
    for (;;) {
      const messages = await this.#queue.receive({ max: BATCH, waitSeconds: 1, hideSeconds: WRITE_SECONDS }, signal);
      for (const message of messages) if (!isTable(message)) singles.set(message.MessageId, message);
      const tables = messages.filter(isTable);
      if (tables.length > 0) return { tables, singles: [...singles.values()] };
      if (messages.length === 0) await (singles.size > 0 ? this.#create(signal) : this.#createIfMissing(signal));
    }
  }

  /** The count tells a missing table from one that a writer has. It lags by a minute, which `#create` allows for. */
  async #createIfMissing(signal: AbortSignal): Promise<void> {
    if (depthOf(await this.#queue.attributes(signal)).total === 0) await this.#create(signal);
  }

  /** For five minutes, SQS drops every further first table. */
  #create(signal: AbortSignal): Promise<void> {
    return this.#send(EMPTY_TABLE, 'first', signal);
  }

  async #send(table: Table, MessageDeduplicationId: string, signal: AbortSignal): Promise<void> {
    const entry = { MessageBody: writeTable(table), MessageGroupId: TABLE_GROUP, MessageDeduplicationId };
    throwIfFailed(await this.#queue.send([entry], signal));
  }

  /** If this fails, they return by themselves. */
  async #handBack(receipts: readonly string[], signal: AbortSignal): Promise<void> {
    const hidings = receipts.map((receipt) => ({ receipt, seconds: 0 }));
    await inBatches(hidings, (some) => this.#queue.hide(some, signal));
  }
}

const isTable = (message: Message): boolean => message.Attributes?.MessageGroupId === TABLE_GROUP;

const textsOf = (table: Table, topic: string): readonly string[] => table.topics.get(topic)?.texts ?? [];

const same = (a: readonly string[], b: readonly string[]): boolean => a.join('\n') === b.join('\n');
