import type { Broker } from '../broker.ts';
import { type Binding, bind } from '../topology/plan.ts';
import type { Subscription } from '../topology/subscription.ts';
import { type ImportOptions, importLetters } from './import.ts';
import type { DeadLetter } from './letter.ts';
import { PAGE, Pass } from './pass.ts';
import { type PurgeResult, purge, type RedriveOptions, type RedriveResult, redrive } from './redrive.ts';
import { type Summary, summarise } from './summary.ts';
import type { Moved, MoveOptions } from './tally.ts';
import { type ReadOptions, toSelection } from './where.ts';

export interface Listing extends AsyncIterable<DeadLetter> {
  /** Once it has been read to its end: why letters may be missing from it, as when another reader held some. */
  readonly partial: string | undefined;
}

/** One subscription's dead letters. Each call works on the letters that were there when it began. */
export interface DeadLetters {
  /** Oldest first, where the broker has an order. It removes nothing. */
  list(options?: ReadOptions): Listing;
  /** Reads them to be exact. `counts()` has the broker's own figure, at no cost. */
  count(options?: ReadOptions): Promise<number>;
  summary(options?: ReadOptions): Promise<Summary>;
  /** Gives them to the group that failed, and no other, with their ids and a fresh budget. Safe to kill and repeat. */
  redrive(options?: RedriveOptions): Promise<RedriveResult>;
  purge(options?: ReadOptions & MoveOptions): Promise<PurgeResult>;
  /** Stores letters that were listed elsewhere, or read with `fromExportLine`. */
  import(letters: Iterable<DeadLetter> | AsyncIterable<DeadLetter>, options?: ImportOptions): Promise<Moved>;
}

const FIRST_PAGE = 100;

function listing(binding: Binding, owner: string, options: ReadOptions): Listing {
  const { matches, limit, signal } = toSelection(owner, options, binding.runtime.clock.now());
  const result = {
    partial: undefined as string | undefined,
    async *[Symbol.asyncIterator](): AsyncGenerator<DeadLetter> {
      const pass = await Pass.open(binding, 'read', signal);
      try {
        for (let found = 0; found < limit; ) {
          signal?.throwIfAborted();
          const page = await pass.next(pass.scanned === 0 ? Math.min(FIRST_PAGE, limit) : PAGE);
          if (!page) {
            result.partial = pass.partial;
            return;
          }
          const letters = page.filter(matches).slice(0, limit - found);
          found += letters.length;
          options.onProgress?.({ scanned: pass.scanned, moved: found, failed: 0 });
          for (const letter of letters) {
            signal?.throwIfAborted();
            yield letter;
          }
        }
      } finally {
        // Nothing was removed, so a broker that fails here shows the letters again by itself.
        await pass.close().catch(() => {});
      }
    },
  };
  return result;
}

/** It needs no policy. */
export function deadLetters(broker: Broker, subscription: Subscription): DeadLetters {
  const binding = bind(broker, subscription);
  const { clock } = binding.runtime;
  return {
    list: (options = {}) => listing(binding, 'list()', options),
    async count(options = {}) {
      let count = 0;
      for await (const _ of listing(binding, 'count()', options)) count++;
      return count;
    },
    summary: async (options = {}) => summarise(listing(binding, 'summary()', options), clock.now()),
    redrive: (options = {}) => redrive(binding, options),
    purge: (options = {}) => purge(binding, options),
    import: (letters, options = {}) => importLetters(binding, letters, options),
  };
}
