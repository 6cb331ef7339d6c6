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
import { Condition, pollUntil, Queue } from '@redeliver/core/internal';
import { type Connection, dial } from '../connection.ts';
import { classify } from '../errors.ts';
import type { Config } from '../options.ts';
import { QueueReader } from '../protocol/queue-reader.ts';
import type { Sender } from '../sender.ts';
import { describeQueue, returnLimit } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import { Letter } from './letter.ts';
import { requeueInOrder } from './requeue.ts';

const PAGE = { first: 16, most: 500, bytes: 16 * 2 ** 20 };
/** The broker looks for an acked message among all that its channel holds, so no channel may hold many. */
const HELD_PER_CHANNEL = 1000;
const MAX_CHANNELS = 1000;
/** A closing channel gives back its consumers' messages in order only if it has no more than 32. */
const CONSUMERS_PER_CHANNEL = 30;
const SILENCE_MS = 250;
/** How long to wait for another reader to finish, before reading what that one leaves. */
const TURN_MS = 5000;

/**
 * A queue shows a message only by delivering it. So the cursor takes every letter, a page to a consumer, leaves those
 * that stay unacked, and gives them all back at the end by closing its channels in order.
 */
export class Cursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #label: string;
  readonly #connection: Connection;
  readonly #sender: Sender;
  readonly #route: Route;
  readonly #queue: string;
  readonly #readers: QueueReader[] = [];
  readonly #unread = new Queue<Letter>();
  readonly #changes = new Condition();
  /** Letters that the queue would soon drop for having been delivered too often. */
  #worn: Letter[] = [];
  #returnLimit = Number.POSITIVE_INFINITY;
  #total = 0;
  #taken = 0;
  #pageSize = PAGE.first;
  #lastWasReturned = false;
  #failure: unknown;

  private constructor(label: string, connection: Connection, sender: Sender, route: Route) {
    this.#label = label;
    this.#connection = connection;
    this.#sender = sender;
    this.#route = route;
    this.#queue = queuesOf(route).deadLetters;
  }

  static async open(config: Config, route: Route, sender: Sender, signal: AbortSignal): Promise<Cursor> {
    const connection = await dial(config, { purpose: 'dead letters' }, signal);
    const cursor = new Cursor(config.label, connection, sender, route);
    try {
      await abortable(cursor.#start(signal), signal);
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
    await this.#run(signal, async () => {
      // A quorum queue puts returned letters behind those that were returned before, so all of those must be taken first.
      while (this.#lastWasReturned && this.#taken < this.#total) {
        this.#unread.take(this.#unread.size);
        await this.#fetch(signal);
      }
      await this.#renew(signal).finally(() =>
        requeueInOrder(this.#connection, this.#readers, this.partial === undefined),
      );
    }).catch(() => {});
    await this.#connection.close(signal);
  }

  async #start(signal: AbortSignal): Promise<void> {
    let isQuorum = true;
    await this.#awaitTurn(signal);
    if (this.#route.names.deadLetters !== undefined) {
      const settings = await describeQueue(this.#connection, this.#queue, { durable: true, 'x-queue-type': 'classic' });
      this.#returnLimit = returnLimit(settings ?? { 'x-queue-type': 'quorum' }, this.#connection.majorVersion);
      isQuorum = settings?.['x-queue-type'] === 'quorum';
    }
    // A classic queue stops counting a cancelled consumer. This one stays, so that other readers know of us.
    if (!isQuorum) await (await this.#currentReader()).setPrefetch(1);
    await this.#fetch(signal);
  }

  async #awaitTurn(signal: AbortSignal): Promise<void> {
    const giveUpAt = performance.now() + TURN_MS;
    await pollUntil(async () => {
      const queue = await this.#connection.withChannel((channel) => channel.checkQueue(this.#queue));
      this.#total = queue.messageCount;
      this.partial = queue.consumerCount > 0 ? `Another reader of "${this.#queue}" may be holding letters.` : undefined;
      return queue.consumerCount === 0 || performance.now() > giveUpAt;
    }, signal);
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
    await this.#renew(signal);
    const wanted = Math.min(this.#pageSize, this.#total - this.#taken);
    if (wanted <= 0) return;
    const reader = await this.#currentReader();
    const goal = this.#taken + wanted;
    this.#pageSize = Math.min(this.#pageSize * 4, PAGE.most);
    await reader.setPrefetch(wanted);
    for (let idle = 0; this.#taken < goal && idle < 2; ) {
      const before = this.#taken;
      await this.#changes.until(() => this.#taken >= goal, AbortSignal.timeout(SILENCE_MS));
      idle = this.#taken === before && (await reader.channel.checkQueue(this.#queue)).messageCount === 0 ? idle + 1 : 0;
    }
    await reader.setPrefetch(0);
    if (this.#taken >= goal) return;
    this.partial = `${this.#total - this.#taken} letters left "${this.#queue}" meanwhile, to another reader or by expiry.`;
    this.#total = this.#taken;
  }

  async #currentReader(): Promise<QueueReader> {
    const last = this.#readers.at(-1);
    const mostHeld = Math.max(HELD_PER_CHANNEL, this.#total / MAX_CHANNELS);
    if (last?.prefetch === 0 && last.unsettled < mostHeld && last.consumers < CONSUMERS_PER_CHANNEL) return last;
    const fail = (cause: unknown): void => {
      this.#failure ??= cause;
    };
    const reader: QueueReader = new QueueReader(await this.#connection.channel(fail), this.#queue, {
      delivered: (message) => this.#accept(new Letter(message, reader, this.#route)),
      cancelled: () => fail(new RedeliverError('BROKER_ERROR', `RabbitMQ cancelled the reader of "${this.#queue}".`)),
    });
    this.#readers.push(reader);
    return reader;
  }

  #accept(letter: Letter): void {
    if (this.#taken++ < this.#total) this.#unread.push(letter);
    // One that has outlived the limit shows that a policy has raised it.
    if (letter.returns > this.#returnLimit) this.#returnLimit = Number.POSITIVE_INFINITY;
    if (letter.returns >= Math.floor(this.#returnLimit / 2)) this.#worn.push(letter);
    this.#lastWasReturned = letter.returns > 0;
    this.#pageSize = Math.min(this.#pageSize, Math.ceil(PAGE.bytes / (letter.body.length + 1)));
    this.#changes.notify();
  }

  async #ack(letters: readonly Letter[]): Promise<void> {
    for (const letter of letters) {
      letter.removed = true;
      letter.reader.ack(letter.tag);
    }
    for (const reader of new Set(letters.map((letter) => letter.reader))) await reader.finish();
  }

  async #renew(signal: AbortSignal): Promise<void> {
    const worn = this.#worn.filter(({ removed }) => !removed);
    this.#worn = [];
    const results = await this.#sender.publish(
      '',
      worn.map((letter) => letter.asNewMessage()),
      signal,
    );
    await this.#ack(worn.filter((_, index) => results[index]?.status === 'done'));
    const failed = results.find((result) => 'cause' in result);
    if (!failed) return;
    const problem = `"${this.#queue}" drops a letter after ${this.#returnLimit} listings, and some that are close to that`;
    const fix = 'could not be stored anew. Set a very high delivery-limit by policy before you list it again.';
    throw new RedeliverError('RECEIVE_LIMIT_TOO_LOW', `${problem} ${fix}`, { cause: failed.cause });
  }
}
