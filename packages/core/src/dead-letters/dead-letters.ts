import type { Broker } from '../broker.ts';
import { RedeliverError } from '../errors.ts';
import { type Listing, listing } from '../operations/listing.ts';
import type { Moved, MoveOptions } from '../operations/move-tracker.ts';
import { refuseExtra } from '../options.ts';
import { bind } from '../topology/plan.ts';
import type { Subscription } from '../topology/subscription.ts';
import { renew } from './expiry.ts';
import { type ImportOptions, importLetters } from './import.ts';
import type { DeadLetter, Letters, ReadOptions } from './letter.ts';
import { DeadLetterQueue } from './queue.ts';
import {
  type PurgeOptions,
  type PurgeResult,
  purge,
  type RedriveOptions,
  type RedriveResult,
  redrive,
} from './redrive.ts';
import { type RepairOptions, type RepairResult, repair } from './repair.ts';
import { type Summary, summarise } from './summary.ts';

/**
 * One subscription's dead letters. Each call works on the letters that were there when it began to read them. Calls that
 * change something run one at a time, across processes.
 */
export interface DeadLetters {
  /** Oldest first, where the broker has an order. It changes nothing. */
  list(options?: ReadOptions): Listing<DeadLetter>;
  /** Reads them to be exact, and throws `INCOMPLETE` if it cannot be. `counts()` has the broker's own figure, at no cost. */
  count(options?: ReadOptions): Promise<number>;
  summary(options?: ReadOptions): Promise<Summary>;
  /** Gives them to the group that failed, and no other, with their ids. Their attempts start again. Safe to kill and repeat. */
  redrive(options?: RedriveOptions): Promise<RedriveResult>;
  purge(options?: PurgeOptions): Promise<PurgeResult>;
  /** Redrives edited letters in place of their originals, which their `id` and `failure` name. */
  repair(letters: Letters, options?: RepairOptions): Promise<RepairResult>;
  /** Stores letters that were listed elsewhere, or read with `fromExportLine`. */
  import(letters: Letters, options?: ImportOptions): Promise<Moved>;
  /** On a broker that deletes old letters, stores them anew. Running consumers do that by themselves. */
  renew(options?: MoveOptions): Promise<Moved>;
}

/** A subscription's dead letters. The subscription needs no policy. */
export function deadLetters(broker: Broker, subscription: Subscription, ...extra: never[]): DeadLetters {
  refuseExtra('deadLetters()', extra, 'Options go to its methods, such as list().');
  const binding = bind(broker, subscription);
  const list = (caller: string, options: ReadOptions): Listing<DeadLetter> =>
    listing(new DeadLetterQueue(binding), caller, options);
  return {
    list: (options = {}) => list('list()', options),
    async count(options = {}) {
      const letters = list('count()', options);
      let count = 0;
      for await (const _ of letters) count++;
      if (letters.partial === undefined) return count;
      throw new RedeliverError(
        'INCOMPLETE',
        `${count} letters were counted, but there may be more. ${letters.partial}`,
      );
    },
    summary: async (options = {}) => summarise(list('summary()', options), binding.runtime.clock.now()),
    redrive: (options = {}) => redrive(binding, options),
    purge: (options = {}) => purge(binding, options),
    repair: (letters, options = {}) => repair(binding, letters, options),
    import: (letters, options = {}) => importLetters(binding, letters, options),
    renew: (options = {}) => renew(binding, options),
  };
}
