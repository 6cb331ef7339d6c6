/**
 * Why a full poll may have only the start of a FIFO group. If other groups took part of the poll, a later poll can show
 * more of this one. Otherwise no poll will, until its first letters are removed.
 */
export type Truncation = 'by other groups' | 'permanent';

/**
 * The letters of a full poll whose groups may have more. SQS fills a poll with one group after another, so only the last
 * can be truncated. Where an emulator mixes the groups, any can.
 */
export function truncatedIn<L extends { readonly group: string | undefined }>(poll: readonly L[]): [L, Truncation][] {
  const groups = new Set(poll.map(({ group }) => group));
  const runs = poll.filter(({ group }, index) => index === 0 || group !== poll[index - 1]?.group);
  if (groups.size === 1 || runs.length > groups.size) return poll.map((letter) => [letter, 'permanent']);
  return poll.filter(({ group }) => group === poll.at(-1)?.group).map((letter) => [letter, 'by other groups']);
}
