import {
  abortable,
  allEnd,
  DONE,
  type LetterCursor,
  LOST,
  RedeliverError,
  type Result,
  type Route,
} from '@redeliver/core/driver';
import { Queue } from '@redeliver/core/internal';
import { type Connection, dial } from '../connection.ts';
import { classify } from '../errors.ts';
import type { Config } from '../options.ts';
import { DEFAULT_EXCHANGE, type Publisher } from '../protocol/publisher.ts';
import { Letter } from './letter.ts';
import { awaitOtherReaders, type QueueState, readyIn } from './other-readers.ts';
import { PageReader } from './page-reader.ts';

export interface Scan {
  readonly route: Route;
  readonly queue: string;
  readonly singleActive?: boolean;
  /** A message that stays in the queue is republished if it has been returned this often, which resets its delivery count. */
  readonly republishAt?: number;
  /** The scan ends at a message that has been returned this often. `onStop` gives the reason. */
  readonly stopAt?: number;
  onStop?(): string;
}

/** A queue shows a message only by delivering it. So the cursor takes them all, and returns those that stay when it closes. */
export class Cursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #label: string;
  readonly #connection: Connection;
  readonly #publisher: Publisher;
  readonly #scan: Scan;
  readonly #pages: PageReader;
  readonly #unread = new Queue<Letter>();
  #toRepublish: Letter[] = [];
  #lastWasReturned = false;
  #alone: boolean;
  #stopped = false;
  #failure: unknown;

  private constructor(label: string, connection: Connection, publisher: Publisher, scan: Scan, state: QueueState) {
    this.#label = label;
    this.#connection = connection;
    this.#publisher = publisher;
    this.#scan = scan;
    this.#alone = state.alone;
    this.partial = state.alone ? undefined : `Another reader of "${scan.queue}" may be holding messages.`;
    this.#pages = new PageReader(connection, {
      queue: scan.queue,
      total: state.total,
      singleActive: scan.singleActive ?? false,
      delivered: (message) => this.#accept(new Letter(message, scan.queue, scan.route)),
      failed: (cause) => {
        this.#failure ??= cause;
      },
    });
  }

  static async open(config: Config, publisher: Publisher, scan: Scan, signal: AbortSignal): Promise<Cursor> {
    const connection = await dial(config, { purpose: `reader of ${scan.queue}` }, signal);
    try {
      const state = await abortable(awaitOtherReaders(connection, scan.queue, signal), signal);
      const cursor = new Cursor(config.label, connection, publisher, scan, state);
      // This starts a consumer, by which other readers know to wait.
      await abortable(cursor.#fetch(signal), signal);
      return cursor;
    } catch (error) {
      connection.drop();
      throw error;
    }
  }

  next(max: number, signal: AbortSignal): Promise<Letter[]> {
    return this.#run(signal, async () => {
      if (this.#unread.size === 0) await this.#fetch(signal);
      return this.#unread.take(max);
    });
  }

  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    if (this.#failure) return allEnd(letters, LOST);
    return this.#run(signal, async () => {
      await this.#ack(letters);
      return allEnd(letters, DONE);
    });
  }

  async keep(): Promise<void> {}

  async close(signal: AbortSignal): Promise<void> {
    const pages = this.#pages;
    const owesAcks = pages.withholds;
    try {
      await this.#run(signal, async () => {
        await pages.awaitRefill();
        // Withheld acks would fetch new messages into an early channel, out of order. So the queue is emptied first.
        if (owesAcks) pages.total = pages.taken + (await readyIn(this.#connection, this.#scan.queue)).messageCount;
        // A quorum queue puts returned messages behind those that were returned before, so all of those must be taken first.
        while ((this.#lastWasReturned || owesAcks) && pages.taken < pages.total && !this.#stopped) {
          this.#unread.take(this.#unread.size);
          await this.#fetch(signal);
        }
        await this.#republishAll(signal).finally(() => pages.requeue(this.#alone));
      });
    } catch (error) {
      // With no acks withheld, the broker returns the messages by itself, and every reported removal has happened.
      if (owesAcks) throw error;
    } finally {
      await this.#connection.close(signal);
    }
  }

  async #run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    try {
      if (this.#failure) throw this.#failure;
      return await abortable(work(), signal);
    } catch (error) {
      throw classify(this.#label, this.#failure ?? error);
    }
  }

  async #fetch(signal: AbortSignal): Promise<void> {
    const pages = this.#pages;
    await this.#republish(signal);
    if (this.#stopped || this.#unread.size > 0 || (await pages.fetch())) return;
    this.#alone = false;
    this.partial = `${pages.total - pages.taken} messages left "${this.#scan.queue}" meanwhile, to another reader or by expiry.`;
    pages.total = pages.taken;
  }

  #accept(letter: Letter): void {
    const { republishAt = Number.POSITIVE_INFINITY, stopAt = Number.POSITIVE_INFINITY, onStop } = this.#scan;
    const { returns } = letter;
    const isWanted = this.#pages.taken <= this.#pages.total;
    if (isWanted) this.#unread.push(letter);
    if (returns >= republishAt && (isWanted || returns > 0)) this.#toRepublish.push(letter);
    if (returns >= stopAt && !this.#stopped) {
      this.#stopped = true;
      this.partial = onStop?.();
    }
    this.#lastWasReturned = returns > 0;
  }

  #ack(letters: readonly Letter[]): Promise<void> {
    for (const letter of letters) letter.removed = true;
    return this.#pages.ack(
      letters.map(({ tag }) => tag),
      this.#unread.size,
    );
  }

  /** The ack of each one fetches another message, which may need it too. */
  async #republishAll(signal: AbortSignal): Promise<void> {
    while (this.#toRepublish.length > 0) {
      await this.#republish(signal);
      await this.#pages.awaitRefill();
    }
  }

  async #republish(signal: AbortSignal): Promise<void> {
    const letters = this.#toRepublish.filter(({ removed }) => !removed);
    this.#toRepublish = [];
    const copies = letters.map((letter) => letter.asNewMessage());
    const results = await this.#publisher.publish(DEFAULT_EXCHANGE, copies, signal);
    await this.#ack(letters.filter((_, index) => results[index]?.status === 'done'));
    const failed = results.find((result) => 'cause' in result);
    if (!failed) return;
    const problem = `Each scan of "${this.#scan.queue}" counts against its delivery limit, and messages that are close to it`;
    const fix = 'could not be republished. Set a very high delivery-limit by policy before you read it again.';
    throw new RedeliverError('RECEIVE_LIMIT_TOO_LOW', `${problem} ${fix}`, { cause: failed.cause });
  }
}
