/** A shorter wait is not worth a queue: the message goes straight to the inbox, and core holds it until it is due. */
export const SHORTEST_TIER_MS = 1000;

const LADDER_FACTOR = 4;
const MAX_OWN_TIERS = 6;

/** 1 s, 4 s, 16 s and so on, up to `longestMs`. Every policy has these, and any wait is a sum of few of them. */
export function ladderUpTo(longestMs: number): number[] {
  const ladder: number[] = [];
  for (let dwell = SHORTEST_TIER_MS; dwell <= longestMs; dwell *= LADDER_FACTOR) ladder.push(dwell);
  return ladder;
}

/** The ladder, and the first few of the policy's own delays, so that those take one hop. */
export function tiersOf(delaysMs: readonly number[], longestMs: number): number[] {
  const ladder = ladderUpTo(longestMs);
  const own = delaysMs.filter((delay) => delay > SHORTEST_TIER_MS && delay % 1000 === 0 && !ladder.includes(delay));
  return [...ladder, ...own.slice(0, MAX_OWN_TIERS)].sort((a, b) => a - b);
}

/** The longest dwell that does not overshoot the wait, if there is one. */
export function tierFor(tiersMs: readonly number[], waitMs: number): number | undefined {
  return tiersMs.findLast((dwell) => dwell <= waitMs);
}
