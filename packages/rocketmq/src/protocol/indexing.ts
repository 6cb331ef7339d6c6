import { abortable } from '@redeliver/core/driver';
import { batched, pollUntil, withDeadline } from '@redeliver/core/internal';
import { ifDenied } from '../errors.ts';
import { type Admin, jsonIn, type Master } from './admin.ts';
import { REQUEST } from './codes.ts';

const REQUEST_TIMEOUT_MS = 20_000;

/** The one log of all a broker's topics, in bytes. */
interface CommitLog {
  readonly end: number;
  /** The last part of it, which is in no queue yet. */
  readonly unindexed: number;
}

/**
 * A broker confirms a message once it is in its commit log, and indexes it into its queue afterwards. Offsets and pulls
 * see only the index.
 */
export class Indexing {
  readonly #admin: Admin;
  readonly #readers = new Map<string, (master: Master) => Promise<Promise<CommitLog>>>();

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  /**
   * Resolves once these brokers' queues show every message that was confirmed before this call. It gives `false` at once
   * to a user who may not ask.
   */
  catchUp(masters: readonly Master[], signal: AbortSignal): Promise<boolean> {
    return Promise.all(masters.map((master) => this.#catchUpOn(master, signal))).then(() => true, ifDenied(false));
  }

  #catchUpOn(master: Master, signal: AbortSignal): Promise<void> {
    let target: number | undefined;
    return pollUntil(async () => {
      const { end, unindexed } = await abortable(this.#commitLog(master), signal);
      // Fixed at the first answer, so that a broker that is never idle still gets there.
      target ??= end;
      return unindexed <= 0 || end - unindexed >= target;
    }, signal);
  }

  /** The broker scans its timer wheel to answer, so callers share a request. They never join one that is already open. */
  async #commitLog(master: Master): Promise<CommitLog> {
    const read =
      this.#readers.get(master.name) ??
      batched({ size: Number.POSITIVE_INFINITY, concurrent: 1 }, async (asked: Master[]) => {
        const log = withDeadline(REQUEST_TIMEOUT_MS, undefined, async (signal) => {
          const { table } = jsonIn(
            await this.#admin.ask(asked.at(-1) as Master, { code: REQUEST.brokerState }, signal),
          );
          return { end: Number(table.commitLogMaxOffset), unindexed: Number(table.dispatchBehindBytes) };
        });
        await log.catch(() => {});
        return asked.map(() => log);
      });
    this.#readers.set(master.name, read);
    return await read(master);
  }
}
