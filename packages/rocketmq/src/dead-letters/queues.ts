import type { Route } from '@redeliver/core/driver';
import type { Admin, TopicQueue } from '../protocol/admin.ts';
import { MAX_FETCH } from '../protocol/limits.ts';
import { type Notes, readNote } from '../protocol/notes.ts';
import { topicsOf } from '../topology/names.ts';

/** The group's notes of one kind, from a time up to now. None if it has no notes topic. */
export async function* notesSince<K extends keyof Notes>(
  admin: Admin,
  route: Route,
  kind: K,
  sinceMs: number,
  signal: AbortSignal,
): AsyncGenerator<Notes[K]> {
  for (const queue of await admin.queues(topicsOf(route).notes, signal)) {
    const end = await admin.offset(queue, 'end', signal);
    for (let offset = await admin.offsetAt(queue, sinceMs, signal); offset < end; ) {
      const { records, next } = await admin.pull(
        queue,
        { group: route.group, offset, max: MAX_FETCH, tag: kind },
        signal,
      );
      yield* records.flatMap(({ body }) => readNote(kind, body) ?? []);
      offset = next;
    }
  }
}

/** One queue of dead letters, as it was when it was read. RocketMQ deletes no single message, so notes say which are gone. */
export interface LetterQueue {
  readonly queue: TopicQueue;
  /** As the notes name it. */
  readonly name: string;
  readonly first: number;
  readonly end: number;
  /** Commit log positions. */
  readonly removed: Set<number>;
}

/** The queues that hold any of a group's dead letters, or `undefined` if it has no dead-letter topic. */
export async function readLetterQueues(
  admin: Admin,
  route: Route,
  signal: AbortSignal,
): Promise<LetterQueue[] | undefined> {
  const { deadLetters, brokerDeadLetters } = topicsOf(route);
  const topics = [...new Set([deadLetters, brokerDeadLetters])];
  const queues = (await Promise.all(topics.map((topic) => admin.queues(topic, signal)))).flat();
  if (queues.length === 0) return undefined;

  const letterQueues = new Map<string, LetterQueue & { oldestPosition: number }>();
  for (const queue of queues) {
    const [first, end] = await Promise.all([admin.offset(queue, 'first', signal), admin.offset(queue, 'end', signal)]);
    if (first >= end) continue;
    const [oldest] = (await admin.pull(queue, { group: route.group, offset: first, max: 1 }, signal)).records;
    const name = `${queue.topic} ${queue.master.name} ${queue.queueId}`;
    letterQueues.set(name, { queue, name, first, end, removed: new Set(), oldestPosition: oldest?.position ?? 0 });
  }
  if (letterQueues.size === 0) return [];

  for await (const note of notesSince(admin, route, 'removed', 0, signal)) {
    const letterQueue = letterQueues.get(note.queue);
    // A note outlives its letters, which are older.
    for (const position of note.positions)
      if (letterQueue && position >= letterQueue.oldestPosition) letterQueue.removed.add(position);
  }
  return [...letterQueues.values()];
}
