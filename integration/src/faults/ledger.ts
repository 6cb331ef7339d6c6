import { ATTEMPTS, DELAY_MS, type Order, type Run } from './workload.ts';

/** The evidence. None of it comes from Redeliver's events or its dead-letter API. */
export interface Books {
  /** Each was confirmed to its publisher. */
  readonly orders: readonly Order[];
  /** In the order in which they happened. */
  readonly runs: readonly Run[];
  /** The `n` of each letter, read with the broker's bare client. */
  readonly deadLetters: readonly number[];
  readonly ordered: boolean;
}

export interface Audit {
  /** Each list holds the `n` of the messages that broke that promise. Those that never ran are `skipped` too. */
  readonly violations: Record<'lost' | 'skipped' | 'wronglyDead' | 'early' | 'outOfOrder', number[]>;
  /** Successful runs beyond a message's first. */
  readonly duplicates: number;
  readonly duplicateLetters: number;
}

/** After this run the key's next message may start. */
function isLast({ kind }: Order, { attempt, failed }: Run): boolean {
  return !failed || kind === 'refused' || kind === 'fatal' || attempt >= ATTEMPTS;
}

export function audit({ orders, runs, deadLetters, ordered }: Books): Audit {
  const dead = new Set(deadLetters);
  const handled = new Set<number>();
  const ran = new Set(runs.map(({ n }) => n));
  const finished = new Set<number>();
  const firstFailedAt = new Map<string, number>();
  const early: number[] = [];
  const outOfOrder = new Set<number>();
  let successes = 0;

  const lastOfKey = new Map<string, number>();
  const predecessors = orders.map(({ n, key }) => {
    const before = lastOfKey.get(key);
    lastOfKey.set(key, n);
    return before;
  });

  for (const run of runs) {
    const { n, attempt, at, failed } = run;
    const before = predecessors[n];
    if (ordered && before !== undefined && !finished.has(before)) outOfOrder.add(n);
    if (at < (firstFailedAt.get(`${n} ${attempt - 1}`) ?? Number.NEGATIVE_INFINITY) + DELAY_MS) early.push(n);
    if (failed && !firstFailedAt.has(`${n} ${attempt}`)) firstFailedAt.set(`${n} ${attempt}`, at);
    if (isLast(orders[n] as Order, run)) finished.add(n);
    if (failed) continue;
    handled.add(n);
    successes++;
  }

  const where = (test: (order: Order) => boolean): number[] => orders.filter(test).map(({ n }) => n);
  return {
    violations: {
      lost: where(({ n }) => !handled.has(n) && !dead.has(n)),
      skipped: where(({ n }) => !ran.has(n)),
      wronglyDead: where(({ n, kind }) => dead.has(n) && (kind === 'healthy' || kind === 'once' || !finished.has(n))),
      early,
      outOfOrder: [...outOfOrder],
    },
    duplicates: successes - handled.size,
    duplicateLetters: deadLetters.length - dead.size,
  };
}

export const CLEAN: Audit['violations'] = { lost: [], skipped: [], wronglyDead: [], early: [], outOfOrder: [] };
