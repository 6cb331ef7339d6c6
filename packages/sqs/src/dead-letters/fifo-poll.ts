/** How a FIFO group may have been cut off: other groups took its room in the poll, or no poll would show more of it. */
export type Cut = 'by other groups' | 'for good';

/**
 * The letters of a full poll whose groups may go on. SQS fills a poll with one group after another, so only the last
 * can be incomplete. Where an emulator mixes the groups, any can.
 */
export function cutsIn<L extends { readonly group: string | undefined }>(poll: readonly L[]): [L, Cut][] {
  const groups = new Set(poll.map(({ group }) => group));
  const runs = poll.filter(({ group }, index) => index === 0 || group !== poll[index - 1]?.group);
  if (groups.size === 1 || runs.length > groups.size) return poll.map((letter) => [letter, 'for good']);
  return poll.filter(({ group }) => group === poll.at(-1)?.group).map((letter) => [letter, 'by other groups']);
}
