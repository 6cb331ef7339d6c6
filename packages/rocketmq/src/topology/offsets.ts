// Where a group has no offset, the broker starts it at the queue's last message, unless the first is still in memory.
// So every queue gets an offset before anyone polls it.
import type { Admin, TopicQueue } from '../protocol/admin.ts';

export async function withoutOffset(
  admin: Admin,
  queues: readonly TopicQueue[],
  group: string,
  signal: AbortSignal,
): Promise<TopicQueue[]> {
  const offsets = await Promise.all(queues.map((queue) => admin.committed(queue, group, signal)));
  return queues.filter((_, index) => offsets[index] === undefined);
}

/** Leaves alone every queue in which the group has an offset. */
export async function initOffsets(
  admin: Admin,
  queues: readonly TopicQueue[],
  { group, startFrom }: { group: string; startFrom: 'earliest' | 'latest' },
  signal: AbortSignal,
): Promise<void> {
  const unset = await withoutOffset(admin, queues, group, signal);
  // A group that has read any queue is not new, and must not skip what waits in the others.
  const atEnd = startFrom === 'latest' && unset.length === queues.length;
  // One at a time: if a group's first commits in a topic overlap, the broker may keep only one of them.
  for (const queue of unset) {
    // The broker reads 0 as the oldest message that it still has.
    const offset = atEnd ? await admin.offset(queue, 'end', signal) : 0;
    if ((await admin.committed(queue, group, signal)) === undefined) await admin.commit(queue, group, offset, signal);
  }
}
