import { randomUUID } from 'node:crypto';
import { RedeliverError, type Replies, type Route } from '@redeliver/core/driver';
import type { Records } from '../protocol/records.ts';

// A stored format: the reply address and then the replies to it, under this key.
const KEY = 'replies';

/** Only the holder of the lock opens an address, so a group has one at a time. A new one replaces one that was left open. */
export function repliesIn(recordsOf: (route: Route, signal: AbortSignal) => Promise<Records | undefined>): Replies {
  return {
    async open(route, signal) {
      const records = await recordsOf(route, signal);
      if (!records) {
        throw new RedeliverError(
          'UNSUPPORTED',
          'Consumers report on canaries through the records queue (-marks.fifo), which is missing or denied to this role. ' +
            'Run "redeliver provision", or in native mode redrive a few with "limit" and watch them yourself.',
        );
      }
      const address = randomUUID();
      await records.update(KEY, (texts) => (texts[0] === address ? texts : [address]), signal);
      return {
        address,
        read: async (signal) => (await records.read(KEY, signal)).slice(1),
        async close(signal) {
          await records.update(KEY, (texts) => (texts[0] === address ? [] : texts), signal);
        },
      };
    },

    async send(route, address, text, signal) {
      const records = await recordsOf(route, signal);
      await records?.update(KEY, (texts) => (texts[0] === address ? [...new Set(texts).add(text)] : texts), signal);
    },
  };
}
