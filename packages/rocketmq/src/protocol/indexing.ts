import { abortable, type Route } from '@redeliver/core/driver';
import { batched, hasCode, pollUntil, withDeadline } from '@redeliver/core/internal';
import { topicsOf } from '../topology/names.ts';
import type { Admin, CommitLog, Master } from './admin.ts';

const LOOK_TIMEOUT_MS = 20_000;

/** A broker confirms what is in its commit log, and indexes it into its queue afterwards. Offsets and pulls see only the index. */
export class Indexing {
  readonly #admin: Admin;
  readonly #looks = new Map<string, (master: Master) => Promise<Promise<CommitLog>>>();

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  /** Resolves once a subscription's queues show every message that was confirmed before this call. */
  async catchUp(route: Route, signal: AbortSignal): Promise<void> {
    const topics = [...new Set(Object.values(topicsOf(route)))];
    try {
      const queues = (await Promise.all(topics.map((topic) => this.#admin.queues(topic, signal)))).flat();
      const masters = new Map(queues.map(({ master }) => [master.name, master]));
      await Promise.all(Array.from(masters.values(), (master) => this.#catchUpOn(master, signal)));
    } catch (thrown) {
      // A user with rights to topics alone cannot ask, and may still read them.
      if (!hasCode(thrown, 'ACCESS_DENIED')) throw thrown;
    }
  }

  #catchUpOn(master: Master, signal: AbortSignal): Promise<void> {
    let target: number | undefined;
    return pollUntil(async () => {
      const { end, unindexed } = await abortable(this.#look(master), signal);
      // Fixed at the first answer, so that a broker that is never idle still gets there.
      target ??= end;
      return unindexed <= 0 || end - unindexed >= target;
    }, signal);
  }

  /** The broker scans its timer wheel to answer, so callers share a request. Never one that began before they asked. */
  async #look(master: Master): Promise<CommitLog> {
    const look =
      this.#looks.get(master.name) ??
      batched({ size: Number.POSITIVE_INFINITY, concurrent: 1 }, async (asked: Master[]) => {
        const log = withDeadline(LOOK_TIMEOUT_MS, undefined, (signal) =>
          this.#admin.commitLog(asked.at(-1) as Master, signal),
        );
        await log.catch(() => {});
        return asked.map(() => log);
      });
    this.#looks.set(master.name, look);
    return await look(master);
  }
}
