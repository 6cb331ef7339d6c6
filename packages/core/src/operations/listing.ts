import type { DeadLetter } from '../dead-letters/letter.ts';
import type { FailedMessage } from './message.ts';
import { PAGE, Scan, type ScannableQueue } from './scan.ts';
import { type SelectOptions, toSelection } from './selection.ts';

export interface Listing<M = DeadLetter> extends AsyncIterable<M> {
  /** Once it has been read to its end: why messages may be missing from it, as when another reader held some. */
  readonly partial: string | undefined;
}

/** `status` and `doctor` stop after this many letters, so that they stay quick on a long queue. */
export const MOST_LETTERS_READ = 10_000;
const FIRST_PAGE = 100;

/** It reads the broker as it is iterated, and changes nothing. */
export function listing<M extends FailedMessage>(
  queue: ScannableQueue<M>,
  caller: string,
  options: SelectOptions<M>,
): Listing<M> {
  const { matches, limit, signal } = toSelection(caller, options, queue.binding.runtime.clock.now());
  const result = {
    partial: undefined as string | undefined,
    async *[Symbol.asyncIterator](): AsyncGenerator<M> {
      result.partial = undefined;
      const scan = await Scan.open(queue, 'read', signal);
      try {
        for (let found = 0; found < limit; ) {
          signal?.throwIfAborted();
          const page = await scan.next(scan.scanned === 0 ? Math.min(FIRST_PAGE, limit) : PAGE);
          if (!page) {
            result.partial = scan.partial;
            return;
          }
          const messages = page.filter(matches).slice(0, limit - found);
          found += messages.length;
          options.onProgress?.({ scanned: scan.scanned, moved: found, failed: 0 });
          for (const message of messages) {
            signal?.throwIfAborted();
            yield message;
          }
        }
      } finally {
        // Nothing was removed, so if closing fails, the broker makes the messages visible again by itself.
        await scan.close().catch(() => {});
      }
    },
  };
  return result;
}
