import { chunks } from '../chunks.ts';
import type { Result } from '../contract/result.ts';
import type { Tally } from '../dead-letters/tally.ts';
import type { FailedMessage } from './message.ts';
import { PAGE, type Pile, Scan, withScan } from './scan.ts';
import type { Selection } from './where.ts';

/** Stores copies of messages somewhere else. */
export type Store<M> = (messages: M[]) => Promise<Result[]>;

/** How a pass over a pile ended. */
export interface Taken {
  /** It read to the end, and left nothing that matches for the sake of the limit. */
  readonly reachedEnd: boolean;
  /** Messages that it selected, whatever became of them. */
  readonly selected: number;
  /** Why it may not have seen every message. */
  readonly partial?: string | undefined;
}

/** Takes the selected messages out of a pile, each only after `store` has confirmed its copy. Call it within `tally.alone`. */
export function take<M extends FailedMessage>(
  pile: Pile<M>,
  { matches, limit, signal }: Selection<M>,
  tally: Tally,
  store?: Store<M>,
): Promise<Taken> {
  const { runtime } = pile.binding;
  const move = async (scan: Scan<M>, messages: M[]): Promise<number> => {
    if (tally.dryRun) return messages.length;
    const stored = await store?.(messages);
    const safe = stored ? messages.filter(({ id }, at) => tally.check(runtime, id, stored[at] as Result)) : messages;
    const removed = await scan.remove(safe);
    const check = stored ? 'checkRemoval' : 'check';
    return safe.filter(({ id }, at) => tally[check](runtime, id, removed[at] as Result)).length;
  };

  return withScan(Scan.open(pile, tally.dryRun ? 'read' : 'remove', signal), async (scan) => {
    let selected = 0;
    while (!tally.stopped) {
      // A page is held while it is worked on, so at a low rate it is kept to a few seconds' worth.
      const scannedBefore = scan.scanned;
      const page = await scan.next(Math.min(PAGE, tally.step * 100));
      if (!page) return { reachedEnd: true, selected, partial: scan.partial };
      tally.scanned += scan.scanned - scannedBefore;
      const matching = page.filter(matches);
      const room = limit - selected;
      for (const messages of chunks(matching.slice(0, room), { count: tally.step, bytes: 0, sizeOf: () => 0 })) {
        await tally.pace(messages.length);
        if (tally.stopped) return { reachedEnd: false, selected };
        selected += messages.length;
        const moved = await move(scan, messages);
        tally.moved += moved;
        tally.report();
      }
      if (matching.length > room) break;
      if (matching.length === 0) tally.report();
    }
    return { reachedEnd: false, selected };
  });
}
