import { randomUUID } from 'node:crypto';
import { type Result, resultOf } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { SqsQueue } from '../protocol/queue.ts';
import { sendAll } from '../sender.ts';
import type { HeldLetters } from './held-letters.ts';
import type { Letter } from './letter.ts';

/** Sends letters to the back of their queue, as a copy and a delete, to reach the letters that they block. */
export class Rotation {
  state: 'possible' | 'running' | 'forbidden';
  /** FIFO groups that are partly rotated. Each is out of order until its first copy reaches the front. */
  readonly unfinished = new Set<string | undefined>();
  /** FIFO groups whose letters have all been rotated, and so are in order again. */
  readonly finished = new Set<string | undefined>();
  readonly #queue: SqsQueue;
  readonly #held: HeldLetters;
  /** Starts the deduplication id of each of our copies, so that we recognise them. */
  readonly #copyPrefix = randomUUID();
  /** So that a rotation that fails at the delete, and is repeated, makes no second copy. */
  readonly #copied = new WeakSet<Letter>();

  constructor(queue: SqsQueue, held: HeldLetters, allowed: boolean) {
    this.#queue = queue;
    this.#held = held;
    this.state = allowed ? 'possible' : 'forbidden';
  }

  async start(signal: AbortSignal): Promise<void> {
    // A role that may send but not delete would multiply the letters. Deleting a made-up receipt tests the permission.
    if (!this.#allowed(await this.#queue.delete(['none'], signal).catch((thrown) => [resultOf(thrown)]))) return;
    // To keep its order, a group must be rotated from its first letter on.
    if (this.#queue.fifo) await this.#held.release('all', signal);
    this.state = 'running';
  }

  /** Records that a group is fully rotated, if this letter is one of our copies. */
  notice({ group, message }: Letter): void {
    if (!message.Attributes?.MessageDeduplicationId?.startsWith(this.#copyPrefix)) return;
    this.unfinished.delete(group);
    this.finished.add(group);
  }

  async rotate(letters: readonly Letter[], signal: AbortSignal): Promise<void> {
    const { fifo } = this.#queue;
    const uncopied = letters.filter((letter) => !this.#copied.has(letter));
    const copies = uncopied.map((letter) => ({
      ...letter.copy(),
      ...(fifo ? { MessageDeduplicationId: `${this.#copyPrefix}-${letter.message.MessageId}` } : { DelaySeconds: 0 }),
    }));
    // Copy first: a kill between these calls duplicates a letter instead of losing it.
    const sent = await sendAll(this.#queue, copies, signal);
    for (const [index, letter] of uncopied.entries()) if (sent[index]?.status === 'done') this.#copied.add(letter);
    const copied = letters.filter((letter) => this.#copied.has(letter));
    if (fifo) for (const letter of copied) this.unfinished.add(letter.group);
    this.#allowed([...sent, ...(await this.#held.remove(copied, signal))]);
  }

  /** Gives up if the role lacks a permission, and throws any other failure. */
  #allowed(results: readonly Result[]): boolean {
    for (const result of results) {
      if (result.status !== 'failed') continue;
      if (!hasCode(result.cause, 'ACCESS_DENIED')) throw result.cause;
      this.state = 'forbidden';
    }
    return this.state !== 'forbidden';
  }
}
