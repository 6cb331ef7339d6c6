export interface ChunkLimits<T> {
  readonly count: number;
  readonly bytes: number;
  sizeOf(item: T): number;
}

/** Splits items, in order, into requests within both limits. An item that is too large by itself goes alone. */
export function chunks<T>(items: readonly T[], limits: ChunkLimits<T>): T[][] {
  const all: T[][] = [];
  let current: T[] | undefined;
  let bytes = 0;
  for (const item of items) {
    const size = limits.sizeOf(item);
    if (!current || current.length >= limits.count || bytes + size > limits.bytes) {
      current = [];
      bytes = 0;
      all.push(current);
    }
    current.push(item);
    bytes += size;
  }
  return all;
}
