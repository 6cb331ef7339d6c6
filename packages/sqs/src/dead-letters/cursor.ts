import type { ForeignFailure, LetterCursor, Result } from '@redeliver/core/driver';
import { unlessOutOfReach } from '../errors.ts';
import { depthOf, redrivePolicyOf } from '../protocol/attributes.ts';
import { BATCH } from '../protocol/limits.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import type { Topology } from '../topology/topology.ts';
import { doubtOf } from './doubt.ts';
import { HeldLetters } from './held-letters.ts';
import type { Letter } from './letter.ts';
import { Rotation } from './rotation.ts';

/** SQS lets about 120,000 messages of a queue be invisible at once. */
const MOST_ASIDE = 100_000;
/** How long letters that are not wanted must be all that SQS offers, before the pass ends. */
const QUIET_MS = 1000;
const QUIET_LETTERS = 5;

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
  const rotation = new Rotation(deadLetters, held, purpose === 'remove' && !native);
  return new Cursor(deadLetters, held, rotation, {
    purpose,
    openedAt: at,
    total: depthOf(attributes).total,
    mostAside,
  });
}

interface Scan {
  readonly purpose: 'read' | 'remove';
  /** By the clock of SQS. */
  readonly openedAt: number;
  /** Letters at that time, by its approximate count. */
  readonly total: number;
  readonly mostAside: number;
}

/**
 * Keeps the letters that stay invisible, until that blocks the way: at the in-flight limit, or behind an invisible
 * letter of a FIFO group. A pass that removes then rotates them. One that only reads takes what else SQS will show it.
 */
class Cursor implements LetterCursor<Letter> {
  partial: string | undefined;
  readonly #queue: SqsQueue;
  readonly #held: HeldLetters;
  readonly #rotation: Rotation;
  readonly #scan: Scan;
  readonly #returned = new Set<string | undefined>();
  #removed = 0;
  /** The page's letters that were returned. */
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
      const blocked = this.#full || (this.#blocksGroups && (this.#held.hidesFollowers || this.#missing !== 0));
      if (blocked && this.#rotation.state === 'possible') {
        await this.#rotation.start(signal);
        continue;
      }
      emptySince ??= performance.now();
      const progress = { missing: this.#missing, kept: this.#returned.size - this.#removed, stopped: this.#stopped };
      const doubt = await doubtOf(
        this.#queue,
        this.#held,
        { ...this.#scan, ...progress, blocksGroups: this.#blocksGroups },
        signal,
      );
      this.partial = doubt?.why;
      if (!doubt || performance.now() - emptySince >= doubt.waitMs) return [];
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
    const { unfinished } = this.#rotation;
    try {
      // A group that has not begun to go round is in order as it is.
      do await this.#putBack((letter) => unfinished.has(letter.group), signal);
      while (unfinished.size > 0 && !this.#full && (await this.#held.draw(Infinity, signal)).length > 0);
    } finally {
      await this.#held.release('all', signal).finally(() => this.#held.close());
    }
  }

  get #rotating(): boolean {
    return this.#rotation.state === 'running';
  }

  get #full(): boolean {
    return this.#held.aside.size >= this.#scan.mostAside;
  }

  /** Whether the limit on invisible messages ends the pass. */
  get #stopped(): boolean {
    return this.#full && (this.#queue.fifo || !this.#rotating) && !this.#held.crowded;
  }

  /** Whether it keeps FIFO letters, behind which SQS would show nothing of their groups. */
  get #blocksGroups(): boolean {
    return this.#queue.fifo && !this.#rotating && this.#held.aside.size > 0;
  }

  /** By the count at the start. Below zero, that count was too low. */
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
      await this.#putBack(rotates, signal);
      held.crowded = this.#full && !fifo && this.#scan.purpose === 'read';
      if (this.#stopped) return [];
      held.ahead = this.#missing / (this.#returned.size + 1);
      const page = await held.draw(max, signal);
      const fresh = page.filter((letter) => wasThere(letter) && isNew(letter));
      this.#fresh = new Set(fresh);
      if (page.length === 0 || fresh.length > 0) return fifo ? fresh : fresh.sort((a, b) => a.storedAt - b.storedAt);

      unwanted += page.length;
      // FIFO letters that were returned and then released are the way to those behind them.
      const leadsOn = (letter: Letter): boolean => wasThere(letter) && !held.aside.has(letter.message.MessageId);
      if (fifo && page.some(leadsOn)) [unwanted, quietSince] = [0, performance.now()];
      const expected = Math.max(this.#scan.total, this.#returned.size);
      // New letters and our own copies may never run out. Duplicates and letters whose time was up do.
      const endless = page.length < Math.min(max, BATCH) && (this.#rotating || !page.some(wasThere));
      const drained = (endless && unwanted >= QUIET_LETTERS) || this.#missing === 0 || unwanted > expected + 1000;
      if (drained && performance.now() - quietSince >= QUIET_MS) return [];
    }
  }

  /** Empties the page. */
  async #putBack(rotates: (letter: Letter) => boolean, signal: AbortSignal): Promise<void> {
    const held = this.#held;
    await held.removeDuplicates(signal);
    // In order, since a poll may hold the last letters of a group and then its first copies.
    const rotating = [...held.page].filter((letter) => {
      this.#rotation.notice(letter);
      return rotates(letter);
    });
    if (rotating.length > 0) await this.#rotation.rotate(rotating, signal);
    for (const letter of held.page) {
      // Past the limit, the copies that come round must not fill what room is left.
      const goesBack = this.#queue.fifo ? !this.#rotating && held.wasCutShort(letter) : this.#rotating;
      if (!goesBack || held.aside.has(letter.message.MessageId)) held.setAside(letter);
    }
    await held.release('page', signal);
  }
}
