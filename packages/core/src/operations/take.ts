import { chunks } from '../chunks.ts';
import type { Result } from '../contract/result.ts';
import type { FailedMessage } from './message.ts';
import type { MoveTracker } from './move-tracker.ts';
import { PAGE, Scan, type ScannableQueue, withScan } from './scan.ts';
import type { Selection } from './selection.ts';

/** Stores copies of messages somewhere else. */
export type Store<M> = (messages: M[]) => Promise<Result[]>;

/** How a scan of a queue ended. */
export interface Taken {
  /** It read to the end, and the limit left no matching message behind. */
  readonly reachedEnd: boolean;
  /** Messages that it selected, whatever became of them. */
  readonly selected: number;
  /** Why it may not have seen every message. */
  readonly partial?: string | undefined;
}

/** Takes the selected messages out of a queue, each only after `store` has confirmed its copy. Call it within `tracker.withLock`. */
export function take<M extends FailedMessage>(
  queue: ScannableQueue<M>,
  { matches, limit, signal }: Selection<M>,
  tracker: MoveTracker,
  store?: Store<M>,
): Promise<Taken> {
  const { runtime } = queue.binding;
  const move = async (scan: Scan<M>, messages: M[]): Promise<number> => {
    if (tracker.dryRun) return messages.length;
    const stored = await store?.(messages);
    const safe = stored ? messages.filter(({ id }, at) => tracker.record(runtime, id, stored[at] as Result)) : messages;
    const removed = await scan.remove(safe);
    const record = stored ? 'recordRemoval' : 'record';
    return safe.filter(({ id }, at) => tracker[record](runtime, id, removed[at] as Result)).length;
  };

  return withScan(Scan.open(queue, tracker.dryRun ? 'read' : 'remove', signal), async (scan) => {
    let selected = 0;
    while (!tracker.stopped) {
      // A page is held while it is worked on, so at a low rate it is kept to a few seconds' worth.
      const scannedBefore = scan.scanned;
      const page = await scan.next(Math.min(PAGE, tracker.batchSize * 100));
      if (!page) return { reachedEnd: true, selected, partial: scan.partial };
      tracker.scanned += scan.scanned - scannedBefore;
      const matching = page.filter(matches);
      const room = limit - selected;
      for (const messages of chunks(matching.slice(0, room), { count: tracker.batchSize })) {
        await tracker.beforeBatch(messages.length);
        if (tracker.stopped) return { reachedEnd: false, selected };
        selected += messages.length;
        const moved = await move(scan, messages);
        tracker.moved += moved;
        tracker.report();
      }
      if (matching.length > room) break;
      if (matching.length === 0) tracker.report();
    }
    return { reachedEnd: false, selected };
  });
}
