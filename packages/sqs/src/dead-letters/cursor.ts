import type { ForeignFailure, LetterCursor, Result } from '@redeliver/core/driver';
import { unlessMissingOrDenied } from '../errors.ts';
import { depthOf, redrivePolicyOf } from '../protocol/attributes.ts';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import type { Topology } from '../topology/topology.ts';
import { HeldLetters } from './held-letters.ts';
import { whyIncomplete } from './incomplete.ts';
import type { Letter } from './letter.ts';
import { Rotation } from './rotation.ts';

/** SQS lets about 120,000 messages of a queue be invisible at once. */
const MOST_SKIPPED = 100_000;
/** A scan ends once SQS has delivered only letters that it has seen, or that arrived after it began, for this long. */
const QUIET_MS = 1000;
const QUIET_LETTERS = 5;

export async function openCursor(
  { route, native, queue, deadLetters }: Topology,
  purpose: 'read' | 'remove',
  signal: AbortSignal,
  mostSkipped = MOST_SKIPPED,
): Promise<LetterCursor<Letter>> {
  const [{ attributes, at }, source] = await Promise.all([
    deadLetters.snapshot(signal),
    queue.attributes(signal).catch(unlessMissingOrDenied),
  ]);
  const own: ForeignFailure = { source: route.source, attempts: redrivePolicyOf(source ?? {})?.maxReceiveCount };
  const held = new HeldLetters(deadLetters, (name) => (name === queue.name ? own : { source: name }));
  const rotation = new Rotation(deadLetters, held, purpose === 'remove' && !native);
  return new Cursor(deadLetters, held, rotation, {
    purpose,
    openedAt: at,
    total: depthOf(attributes).total,
    mostSkipped,
  });
}

interface Scan {
  readonly purpose: 'read' | 'remove';
  /** By the clock of SQS. */
  readonly openedAt: number;
  /** Letters at that time, by its approximate count. */
  readonly total: number;
  readonly mostSkipped: number;
}

/**
 * Scans a dead-letter queue by receiving from it, and keeps the letters that it skips invisible. That stops working at
 * SQS's limit on messages in flight, and in a FIFO group, where an invisible letter hides those behind it. A scan that may
 * remove letters then rotates the skipped ones to the back of the queue. A listing reads what it still can, and is partial.
 */
class Cursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #queue: SqsQueue;
  readonly #held: HeldLetters;
  readonly #rotation: Rotation;
  readonly #scan: Scan;
  readonly #returned = new Set<string | undefined>();
  #removed = 0;
  /** The letters of the current page that `next` returned. */
  #fresh = new Set<Letter>();

  constructor(queue: SqsQueue, held: HeldLetters, rotation: Rotation, scan: Scan) {
    this.#queue = queue;
    this.#held = held;
    this.#rotation = rotation;
    this.#scan = scan;
  }

  async next(max: number, signal: AbortSignal): Promise<Letter[]> {
    for (let emptySince: number | undefined; ; ) {
      const letters = await this.#search(max, signal);
      if (letters.length > 0) return letters;
      const blocked = this.#full || (this.#blocksGroups && (this.#held.hidesLaterLetters || this.#missing !== 0));
      if (blocked && this.#rotation.state === 'possible') {
        await this.#rotation.start(signal);
        continue;
      }
      emptySince ??= performance.now();
      const progress = { missing: this.#missing, kept: this.#returned.size - this.#removed, stopped: this.#stopped };
      const incomplete = await whyIncomplete(
        this.#queue,
        this.#held,
        { ...this.#scan, ...progress, blocksGroups: this.#blocksGroups },
        signal,
      );
      this.partial = incomplete?.why;
      if (!incomplete || performance.now() - emptySince >= incomplete.waitMs) return [];
    }
  }

  async remove(letters: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    const results = await this.#held.remove(letters, signal);
    this.#removed += results.filter((result) => result.status === 'done').length;
    return results;
  }

  /** Nothing to do: the next receive first keeps whatever is left of the page, in its order. */
  async keep(): Promise<void> {}

  async close(signal: AbortSignal): Promise<void> {
    const { unfinished } = this.#rotation;
    try {
      // A half-rotated FIFO group is out of order, so finish those. The others are in order as they are.
      do await this.#clearPage((letter) => unfinished.has(letter.group), signal);
      while (unfinished.size > 0 && !this.#full && (await this.#held.receivePage(Infinity, signal)).length > 0);
    } finally {
      await this.#held.release('all', signal).finally(() => this.#held.close());
    }
  }

  get #rotating(): boolean {
    return this.#rotation.state === 'running';
  }

  get #full(): boolean {
    return this.#held.skipped.size >= this.#scan.mostSkipped;
  }

  /** Whether the limit on invisible messages ends the scan. */
  get #stopped(): boolean {
    return this.#full && (this.#queue.fifo || !this.#rotating) && !this.#held.nearLimit;
  }

  /** Whether it has skipped FIFO letters, which hide the later letters of their groups. */
  get #blocksGroups(): boolean {
    return this.#queue.fifo && !this.#rotating && this.#held.skipped.size > 0;
  }

  /** Letters yet to be returned, by the count at the start. Below zero, that count was too low. */
  get #missing(): number {
    return this.#scan.total - this.#returned.size;
  }

  /** Letters that have not been returned yet, or none if SQS offers no more. */
  async #search(max: number, signal: AbortSignal): Promise<Letter[]> {
    const { fifo } = this.#queue;
    const held = this.#held;
    const wasThere = (letter: Letter): boolean => letter.storedAt <= this.#scan.openedAt;
    const isNew = (letter: Letter): boolean => !this.#returned.has(letter.id) && Boolean(this.#returned.add(letter.id));
    const rotates = (letter: Letter): boolean =>
      this.#rotating && (fifo ? !this.#rotation.finished.has(letter.group) : this.#fresh.has(letter));

    for (let unwanted = 0, quietSince = performance.now(); ; ) {
      await this.#clearPage(rotates, signal);
      held.nearLimit = this.#full && !fifo && this.#scan.purpose === 'read';
      if (this.#stopped) return [];
      held.remainingRatio = this.#missing / (this.#returned.size + 1);
      const page = await held.receivePage(max, signal);
      const fresh = page.filter((letter) => wasThere(letter) && isNew(letter));
      this.#fresh = new Set(fresh);
      if (page.length === 0 || fresh.length > 0) return fifo ? fresh : fresh.sort((a, b) => a.storedAt - b.storedAt);

      unwanted += page.length;
      // A FIFO letter that was released comes again with the letters behind it, so receiving it is progress.
      const isProgress = (letter: Letter): boolean => wasThere(letter) && !held.skipped.has(letter.message.MessageId);
      if (fifo && page.some(isProgress)) [unwanted, quietSince] = [0, performance.now()];
      const expected = Math.max(this.#scan.total, this.#returned.size);
      // New arrivals and rotated copies can keep coming for ever, unlike duplicates and letters that became visible again.
      const endless = page.length < Math.min(max, BATCH) && (this.#rotating || !page.some(wasThere));
      const drained = (endless && unwanted >= QUIET_LETTERS) || this.#missing === 0 || unwanted > expected + 1000;
      if (drained && performance.now() - quietSince >= QUIET_MS) return [];
    }
  }

  /** Rotates, skips or releases each letter that is left in the page. */
  async #clearPage(rotates: (letter: Letter) => boolean, signal: AbortSignal): Promise<void> {
    const held = this.#held;
    await held.removeDuplicates(signal);
    // In order, since a poll may hold the last letters of a group and then its first copies.
    const rotating = [...held.page].filter((letter) => {
      this.#rotation.notice(letter);
      return rotates(letter);
    });
    if (rotating.length > 0) await this.#rotation.rotate(rotating, signal);
    for (const letter of held.page) {
      // On a standard queue, rotated copies are released, or they would use up the rest of the in-flight limit.
      const released = this.#queue.fifo ? !this.#rotating && held.mayShowMore(letter) : this.#rotating;
      if (!released || held.skipped.has(letter.message.MessageId)) held.skip(letter);
    }
    await held.release('page', signal);
  }
}
