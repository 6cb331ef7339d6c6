import { RedeliverError, type Replies } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { Journal } from '../protocol/journal.ts';
import { describe, topicsOf } from '../topology/names.ts';

const KEY = 'reply';
/** For a reply that comes after its operation has ended. */
const LIFE_MS = 10 * 60_000;

/** Consumers reply to an operation with records in the group's crash journal. */
export function replies(connection: Connection): Replies {
  const { admin } = connection;
  return {
    async open(route, signal) {
      const { marks } = topicsOf(route);
      await admin.ensure(marks, 'earliest', signal).catch((cause) => {
        if (!hasCode(cause, 'ACCESS_DENIED')) throw cause;
        const message = `${describe(marks)} is missing or closed to this role, so consumers cannot report how a canary ended. Run "redeliver provision", and grant produce and consume on that topic.`;
        throw new RedeliverError('UNSUPPORTED', message, { cause });
      });
      const journal = new Journal(connection, marks);
      return {
        address: '',
        read: async (within) => (await journal.exchange({}, within)).flatMap(({ reply }) => reply ?? []),
        close: async (within) => void (await journal.exchange({ end: [KEY] }, within)),
      };
    },
    async send(route, _address, reply, signal) {
      const { marks } = topicsOf(route);
      // The client would create it.
      if ((await admin.exists(marks.topic, marks.subscription, signal)) === false) return;
      await new Journal(connection, marks).append({ key: KEY, reply, until: Date.now() + LIFE_MS }, signal);
    },
  };
}
