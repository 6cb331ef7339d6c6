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
import { BY_NAME, type Publisher } from '../protocol/publisher.ts';
import { HeldMessages } from './held-messages.ts';
import { Letter } from './letter.ts';
import { awaitTurn, readyIn, type Turn } from './turn.ts';

export interface Scan {
  readonly route: Route;
  readonly queue: string;
  readonly singleActive?: boolean;
  /** A message that stays is stored anew if it has come back this often, which resets the queue's count. */
  readonly renewAt?: number;
  /** The pass ends at a message that has come back this often. `onStop` gives the reason. */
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
  readonly #held: HeldMessages;
  readonly #unread = new Queue<Letter>();
  #toRenew: Letter[] = [];
  #lastWasReturned = false;
  #alone: boolean;
  #stopped = false;
  #failure: unknown;

  private constructor(label: string, connection: Connection, publisher: Publisher, scan: Scan, turn: Turn) {
    this.#label = label;
    this.#connection = connection;
    this.#publisher = publisher;
    this.#scan = scan;
    this.#alone = turn.alone;
    this.partial = turn.alone ? undefined : `Another reader of "${scan.queue}" may be holding messages.`;
    this.#held = new HeldMessages(connection, {
      queue: scan.queue,
      total: turn.total,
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
      const turn = await abortable(awaitTurn(connection, scan.queue, signal), signal);
      const cursor = new Cursor(config.label, connection, publisher, scan, turn);
      // From here on other readers see this one.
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
    const held = this.#held;
    const owesAcks = held.withholds;
    try {
      await this.#run(signal, async () => {
        await held.awaitRefill();
        // Sending withheld acks must not fetch messages that belong behind those of a later channel.
        if (owesAcks) held.total = held.taken + (await readyIn(this.#connection, this.#scan.queue)).messageCount;
        // A quorum queue puts returned messages behind those that were returned before, so all of those must be taken first.
        while ((this.#lastWasReturned || owesAcks) && held.taken < held.total && !this.#stopped) {
          this.#unread.take(this.#unread.size);
          await this.#fetch(signal);
        }
        await this.#renewAll(signal).finally(() => held.requeue(this.#alone));
      });
    } catch (error) {
      // Otherwise the broker returns them by itself, and nothing that was reported is untrue.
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
    const held = this.#held;
    await this.#renew(signal);
    if (this.#stopped || this.#unread.size > 0 || (await held.fetch())) return;
    this.#alone = false;
    this.partial = `${held.total - held.taken} messages left "${this.#scan.queue}" meanwhile, to another reader or by expiry.`;
    held.total = held.taken;
  }

  #accept(letter: Letter): void {
    const { renewAt = Number.POSITIVE_INFINITY, stopAt = Number.POSITIVE_INFINITY, onStop } = this.#scan;
    const { returns } = letter;
    const isWanted = this.#held.taken <= this.#held.total;
    if (isWanted) this.#unread.push(letter);
    if (returns >= renewAt && (isWanted || returns > 0)) this.#toRenew.push(letter);
    if (returns >= stopAt && !this.#stopped) {
      this.#stopped = true;
      this.partial = onStop?.();
    }
    this.#lastWasReturned = returns > 0;
  }

  #ack(letters: readonly Letter[]): Promise<void> {
    for (const letter of letters) letter.removed = true;
    return this.#held.ack(
      letters.map(({ tag }) => tag),
      this.#unread.size,
    );
  }

  /** The ack of each one fetches another message, which may need it too. */
  async #renewAll(signal: AbortSignal): Promise<void> {
    while (this.#toRenew.length > 0) {
      await this.#renew(signal);
      await this.#held.awaitRefill();
    }
  }

  async #renew(signal: AbortSignal): Promise<void> {
    const letters = this.#toRenew.filter(({ removed }) => !removed);
    this.#toRenew = [];
    const copies = letters.map((letter) => letter.asNewMessage());
    const results = await this.#publisher.publish(BY_NAME, copies, signal);
    await this.#ack(letters.filter((_, index) => results[index]?.status === 'done'));
    const failed = results.find((result) => 'cause' in result);
    if (!failed) return;
    const problem = `Each look at "${this.#scan.queue}" counts against its delivery limit, and messages that are close to it`;
    const fix = 'could not be stored anew. Set a very high delivery-limit by policy before you read it again.';
    throw new RedeliverError('RECEIVE_LIMIT_TOO_LOW', `${problem} ${fix}`, { cause: failed.cause });
  }
}
