import { abortable, type Replies } from '@redeliver/core/driver';
import { retrying } from '../protocol/retrying.ts';
import type { Client } from '../sender.ts';
import { topicsOf } from '../topology/names.ts';
import { operationsLog, readSince, recordOf } from './operations-log.ts';

/** Replies are entries of the operations log, and go when that is trimmed. */
export function replies({ cluster, sender }: Client): Replies {
  return {
    async open(route, opening) {
      const topics = topicsOf(route, cluster.settings);
      const finding = retrying(() => operationsLog(cluster, topics), opening);
      let { end } = await abortable(finding, opening);
      return {
        address: '',
        async read(signal) {
          const reading = retrying(() => readSince(cluster, topics, end), signal);
          const { log, entries } = await abortable(reading, signal);
          end = log.end;
          return entries.flatMap(({ entry }) => entry.reply ?? []);
        },
        async close() {},
      };
    },
    send: (route, _address, reply, signal) =>
      sender.sendAll([recordOf(topicsOf(route, cluster.settings), { reply })], signal),
  };
}
