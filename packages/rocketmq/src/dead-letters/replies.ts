import type { Replies, Route } from '@redeliver/core/driver';
import type { Clients } from '../clients.ts';
import type { TopicQueue } from '../protocol/admin.ts';
import { ControlReader } from '../protocol/control-records.ts';

/** A consumer reports a canary's outcome in a control record. The redrive reads those written since it began to listen. */
export function canaryReplies(
  { admin, sender }: Clients,
  notesQueuesOf: (route: Route, signal: AbortSignal) => Promise<readonly TopicQueue[]>,
): Replies {
  return {
    async open(route, signal) {
      const reader = new ControlReader(admin, await notesQueuesOf(route, signal), route.group, 'reply');
      await reader.skip(signal);
      return {
        address: '',
        async read(signal) {
          const texts: string[] = [];
          for await (const { source, text } of reader.read(signal)) if (source === route.source) texts.push(text);
          return texts;
        },
        async close() {},
      };
    },
    send: (route, _address, text, signal) =>
      sender.writeControl(route, 'reply', { source: route.source, text }, signal),
  };
}
