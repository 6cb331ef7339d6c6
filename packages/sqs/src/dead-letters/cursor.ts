import { randomUUID } from 'node:crypto';
import type { ForeignFailure, LetterCursor, Result } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import { unlessOutOfReach } from '../errors.ts';
import { depthOf, redrivePolicyOf } from '../protocol/attributes.ts';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { sendAll } from '../sender.ts';
import type { Topology } from '../topology/topology.ts';
import { HeldLetters } from './held-letters.ts';
import type { Letter } from './letter.ts';

/** SQS lets about 120,000 messages of a queue be invisible at once. */
const MOST_ASIDE = 100_000;
/** A key is out of order until all of it has gone round, so a mere listing starts that only if it ends in moments. */
const MOST_TO_TURN_FOR_READING = 1000;
/** How long letters that are not wanted must be all that SQS offers, before the pass ends. */
const QUIET_MS = 1000;

export async function openCursor(
  { route, native, queue, deadLetters }: Topology,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
  mostAside = MOST_ASIDE,
): Promise<LetterCursor<Letter>> {
  const [{ attributes, at }, source] = await Promise.all([
    deadLetters.snapshot(signal),
    queue.attributes(signal).catch(unlessOutOfReach),
  ]);
  const own: ForeignFailure = { source: route.source, attempts: redrivePolicyOf(source ?? {})?.maxReceiveCount };
  const held = new HeldLetters(deadLetters, (name) => (name === queue.name ? own : { source: name }));
  const { total } = depthOf(attributes);
  const risky = deadLetters.fifo && purpose === 'read' && total > MOST_TO_TURN_FOR_READING;
  return new Cursor(deadLetters, held, { openedAt: at, total, mostAside, mayRotate: !native && !risky });
}

interface Pass {
  /** By the clock of SQS. */
  readonly openedAt: number;
  /** Letters at that time, by its approximate count. */
  readonly total: number;
  readonly mostAside: number;
  mayRotate: boolean;
}

/**
 * Sets aside the letters that stay, until that blocks the way: at the in-flight cap, or behind an invisible letter of a
 * FIFO group. From then on it rotates them, which sends a copy to the back of the queue and deletes the original.
 */
class Cursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #queue: SqsQueue;
  readonly #held: HeldLetters;
  readonly #pass: Pass;
  readonly #returned = new Set<string | undefined>();
  /** Starts the deduplication id of each of our copies, by which we know them again. */
  readonly #run = randomUUID();
  /** FIFO groups that have begun to go round, and are out of order until their first copy reaches the front. */
  readonly #turning = new Set<string | undefined>();
  readonly #turned = new Set<string | undefined>();
  /** So that a rotation that fails at the delete, and is repeated, makes no second copy. */
  readonly #copied = new WeakSet<Letter>();
  #rotating = false;
  #removed = 0;
  /** The page's letters that were returned. */
  #fresh = new Set<Letter>();

  constructor(queue: SqsQueue, held: HeldLetters, pass: Pass) {
    this.#queue = queue;
    this.#held = held;
    this.#pass = pass;
  }

  async next(max: number, signal: AbortSignal): Promise<Letter[]> {
    const { fifo } = this.#queue;
    for (;;) {
      const letters = await this.#search(max, signal);
      if (letters.length > 0) return letters;
      const blocked = this.#full || (fifo && this.#held.aside.size > 0 && this.#missing > 0);
      if (!blocked || this.#rotating || !this.#pass.mayRotate) return this.#end(blocked, signal);
      // A group must go round from its first letter.
      if (fifo) await this.#held.release('all', signal);
      this.#rotating = true;
    }
  }

  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    const results = await this.#held.remove(letters, signal);
    this.#removed += results.filter((result) => result.status === 'done').length;
    return results;
  }

  /** Whatever is left of a page is kept, in its order, before the next is drawn. */
  async keep(): Promise<void> {}

  async close(signal: AbortSignal): Promise<void> {
    try {
      // A group that has not begun to go round is in order as it is.
      const turning = (letter: Letter): boolean => this.#turning.has(letter.group);
      do await this.#putBack(turning, signal);
      while (this.#turning.size > 0 && !this.#full && (await this.#held.draw(Infinity, signal)).length > 0);
    } finally {
      await this.#held.release('all', signal).finally(() => this.#held.close());
    }
  }

  get #full(): boolean {
    return this.#held.aside.size >= this.#pass.mostAside;
  }

  get #missing(): number {
    return this.#pass.total - this.#returned.size;
  }

  /** Letters that have not been returned yet, or none if SQS offers no more. */
  async #search(max: number, signal: AbortSignal): Promise<Letter[]> {
    const { fifo } = this.#queue;
    const wasThere = (letter: Letter): boolean => letter.storedAt <= this.#pass.openedAt;
    const rotates = (letter: Letter): boolean =>
      this.#rotating && (fifo ? !this.#turned.has(letter.group) : this.#fresh.has(letter));

    for (let unwanted = 0, quietSince = performance.now(); ; ) {
      await this.#putBack(rotates, signal);
      if (this.#full && (fifo || !this.#rotating)) return [];
      this.#held.ahead = this.#missing / (this.#returned.size + 1);
      const page = await this.#held.draw(max, signal);
      const isNew = (letter: Letter): boolean =>
        !this.#returned.has(letter.id) && Boolean(this.#returned.add(letter.id));
      const fresh = page.filter((letter) => wasThere(letter) && isNew(letter));
      this.#fresh = new Set(fresh);
      if (page.length === 0 || fresh.length > 0) return fifo ? fresh : fresh.sort((a, b) => a.storedAt - b.storedAt);

      unwanted += page.length;
      // Letters that were returned before the rotation began are the way to those behind them.
      if (fifo && page.some((letter) => rotates(letter) && wasThere(letter)))
        [unwanted, quietSince] = [0, performance.now()];
      const drained = page.length < Math.min(max, BATCH) || this.#missing <= 0 || unwanted > this.#pass.total + 1000;
      if (drained && performance.now() - quietSince >= QUIET_MS) return [];
    }
  }

  /** Empties the page. */
  async #putBack(rotates: (letter: Letter) => boolean, signal: AbortSignal): Promise<void> {
    const held = this.#held;
    const rotating = [...held.page].filter((letter) => {
      if (letter.message.Attributes?.MessageDeduplicationId?.startsWith(this.#run)) {
        this.#turning.delete(letter.group);
        this.#turned.add(letter.group);
      }
      return rotates(letter);
    });
    if (rotating.length > 0) await this.#rotate(rotating, signal);
    for (const letter of held.page) {
      const spare = this.#rotating && !this.#queue.fifo && !held.aside.has(letter.message.MessageId);
      if (!spare) held.setAside(letter);
    }
    // Past the cap, the copies that come round must not fill what room is left.
    await held.release('page', signal);
  }

  async #rotate(letters: readonly Letter[], signal: AbortSignal): Promise<void> {
    const { fifo } = this.#queue;
    const uncopied = letters.filter((letter) => !this.#copied.has(letter));
    const copies = uncopied.map((letter) => ({
      ...letter.copy(),
      ...(fifo ? { MessageDeduplicationId: `${this.#run}-${letter.message.MessageId}` } : { DelaySeconds: 0 }),
    }));
    // Copy first: a kill between these calls duplicates a letter instead of losing it.
    const sent = await sendAll(this.#queue, copies, signal);
    for (const [index, letter] of uncopied.entries()) if (sent[index]?.status === 'done') this.#copied.add(letter);
    const copied = letters.filter((letter) => this.#copied.has(letter));
    if (fifo) for (const letter of copied) this.#turning.add(letter.group);
    for (const result of [...sent, ...(await this.#held.remove(copied, signal))]) {
      if (result.status !== 'failed') continue;
      if (!hasCode(result.cause, 'ACCESS_DENIED')) throw result.cause;
      this.#rotating = this.#pass.mayRotate = false;
    }
  }

  async #end(blocked: boolean, signal: AbortSignal): Promise<Letter[]> {
    if (this.#missing <= 0) return [];
    // Counts lag, and another reader may have removed letters, so both the first and the last count must show a gap.
    const unread = depthOf(await this.#queue.attributes(signal)).total - (this.#returned.size - this.#removed);
    if (unread <= 0) return [];
    const limit = this.#queue.fifo
      ? 'SQS shows only the first ten letters of a FIFO group until they are removed or sent to its end'
      : `SQS lets a reader hold ${this.#pass.mostAside} letters, and the rest could not be sent to the end of the queue`;
    const why =
      blocked && !this.#rotating ? limit : 'Another reader holds them, or was killed and held them until just now';
    this.partial = `About ${Math.min(unread, this.#missing)} letters of "${this.#queue.name}" were not read. ${why}.`;
    return [];
  }
}
