import { createHash } from 'node:crypto';
import type { Result, RetryCursor, Route } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { countQueue, findWaitQueues } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';
import type { Cursor, Scan } from './cursor.ts';
import type { Letter } from './letter.ts';

type OpenCursor = (scan: Scan, signal: AbortSignal) => Promise<Cursor>;

export interface RetryScans {
  readonly scans: Scan[];
  readonly hidden: number;
  readonly partial: string | undefined;
}

/** The queues that hold a route's waiting retries, in the order that those move through them. */
export async function findRetries(
  connection: Connection,
  route: Route,
  purpose: 'read' | 'remove',
): Promise<RetryScans> {
  const { main, inbox } = queuesOf(route);
  const { found, denied } = await findWaitQueues(connection, route);
  const scans: Scan[] = found.toReversed().map(({ queue }) => ({ route, queue }));
  const partial = denied && `This user has no permission on "${denied}".`;
  // Without a consumer, retries stay in the inbox before they are due. Returning one raises its delivery count, which
  // looks like a crash. So a listing skips the inbox, and a change operation republishes the retries that stay. The inbox
  // is scanned first, since `runNow` writes to it.
  const counts = inbox === main ? undefined : await countQueue(connection, inbox);
  const stuck = counts?.consumerCount === 0 ? counts.messageCount : 0;
  if (purpose === 'read' || stuck === 0) return { scans, hidden: stuck, partial };
  return { scans: [{ route, queue: inbox, republishAt: 0 }, ...scans], hidden: 0, partial };
}

/** Reads one queue after another. A retry does not expire while it is held, and keeps its expiry when it is returned. */
export class Retries implements RetryCursor<Letter> {
  readonly hidden: number;
  partial: string | undefined;
  readonly #scans: Scan[];
  readonly #open: OpenCursor;
  /** The queue that each was first seen in. One may move on to a shorter wait, and be read again. */
  readonly #seen = new Map<string, Cursor>();
  #cursor: Cursor | undefined;

  constructor({ scans, hidden, partial }: RetryScans, open: OpenCursor) {
    this.#scans = scans;
    this.hidden = hidden;
    this.partial = partial;
    this.#open = open;
  }

  async next(max: number, signal: AbortSignal): Promise<Letter[]> {
    for (let scan = this.#scans[0]; scan; scan = this.#scans[0]) {
      this.#cursor ??= await this.#open(scan, signal);
      const cursor = this.#cursor;
      const page = await cursor.next(max, signal);
      const fresh = page.filter((retry) => this.#isNew(retry, cursor));
      if (fresh.length > 0) return fresh;
      if (page.length > 0) continue;
      this.partial ??= cursor.partial;
      this.#scans.shift();
      await this.close(signal);
    }
    return [];
  }

  remove(retries: readonly Letter[], signal: AbortSignal): Promise<Result[]> {
    return (this.#cursor as Cursor).remove(retries, signal);
  }

  async keep(): Promise<void> {}

  async close(signal: AbortSignal): Promise<void> {
    const cursor = this.#cursor;
    this.#cursor = undefined;
    await cursor?.close(signal);
  }

  #isNew({ id = '', envelope = '' }: Letter, cursor: Cursor): boolean {
    const key = createHash('sha256').update(id).update(envelope).digest('base64').slice(0, 22);
    if (!this.#seen.has(key)) this.#seen.set(key, cursor);
    return this.#seen.get(key) === cursor;
  }
}
