export interface ChunkLimits<T> {
  readonly count: number;
  /** Default: no limit. */
  readonly bytes?: number;
  sizeOf?(item: T): number;
}

/** Splits items, in order, into requests within both limits. An item that is too large by itself goes alone. */
export function chunks<T>(items: readonly T[], limits: ChunkLimits<T>): T[][] {
  const { count, bytes: maxBytes = Number.POSITIVE_INFINITY } = limits;
  const all: T[][] = [];
  let current: T[] | undefined;
  let bytes = 0;
  for (const item of items) {
    const size = limits.sizeOf?.(item) ?? 0;
    if (!current || current.length >= count || bytes + size > maxBytes) {
      current = [];
      bytes = 0;
      all.push(current);
    }
    current.push(item);
    bytes += size;
  }
  return all;
}
