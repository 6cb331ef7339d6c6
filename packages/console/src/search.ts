import type { Filter } from './requests.ts';
import type { Group, Row, Snapshot } from './snapshot.ts';
import { toNeedle } from './text.ts';

export interface Histogram {
  readonly from: number;
  readonly stepMs: number;
  readonly counts: readonly number[];
}

export interface Found {
  readonly rows: readonly Row[];
  /** Largest first. The filter's `error` is not applied to them, so that the user can still pick another group. */
  readonly groups: readonly (Group & { readonly count: number })[];
  readonly histogram: Histogram | undefined;
  /** How many letters could not be searched, because the snapshot holds only their start. */
  readonly unsearched: number;
}

const BARS = 60;
const PARTS_OF_60 = [1, 2, 3, 5, 10, 15, 20, 30];
const STEPS_MS = [
  ...PARTS_OF_60.map((seconds) => seconds * 1000),
  ...PARTS_OF_60.map((minutes) => minutes * 60_000),
  ...[1, 2, 3, 6, 12, 24].map((hours) => hours * 3_600_000),
];

function histogramOf(rows: readonly Row[]): Histogram | undefined {
  const times = rows.map((row) => row.failedAt).filter((time) => time !== undefined);
  if (times.length === 0) return undefined;
  const first = times.reduce((a, b) => Math.min(a, b));
  const last = times.reduce((a, b) => Math.max(a, b));
  const leastMs = (last - first) / (BARS - 1);
  const stepMs = STEPS_MS.find((step) => step >= leastMs) ?? Math.ceil(leastMs);
  const from = (Math.floor(last / stepMs) - BARS + 1) * stepMs;
  const counts = new Array<number>(BARS).fill(0);
  for (const time of times) {
    const bar = Math.max(0, Math.floor((time - from) / stepMs));
    counts[bar] = (counts[bar] ?? 0) + 1;
  }
  return { from, stepMs, counts };
}

export function search(snapshot: Snapshot, { search: text, error, reason, since, until }: Filter): Found {
  const needle = toNeedle(text);
  const counts = new Map<Group, number>();
  let unsearched = 0;
  const rows = snapshot.rows.filter((row) => {
    const { group, failedAt = Number.NaN } = row;
    const matches =
      (!reason || group.reason === reason) &&
      (since === undefined || failedAt >= since) &&
      (until === undefined || failedAt < until) &&
      (!needle || snapshot.contains(row, needle));
    if (matches === undefined) unsearched++;
    if (matches) counts.set(group, (counts.get(group) ?? 0) + 1);
    return matches && (!error || group.id === error);
  });
  const groups = [...counts].map(([group, count]) => ({ ...group, count })).sort((a, b) => b.count - a.count);
  return { rows, groups, histogram: histogramOf(rows), unsearched };
}
