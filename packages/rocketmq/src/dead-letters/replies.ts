import type { Replies, Route } from '@redeliver/core/driver';
import type { Clients } from '../clients.ts';
import type { TopicQueue } from '../protocol/admin.ts';
import { NoteReader } from '../protocol/notes.ts';

/** A consumer's reply is a note, and the operation reads all that follow the moment when it began to listen. */
export function noteReplies(
  { admin, sender }: Clients,
  notesOf: (route: Route, signal: AbortSignal) => Promise<readonly TopicQueue[]>,
): Replies {
  return {
    async open(route, signal) {
      const notes = new NoteReader(admin, await notesOf(route, signal), route.group, 'reply');
      await notes.skip(signal);
      return {
        address: '',
        async read(signal) {
          const texts: string[] = [];
          for await (const { source, text } of notes.read(signal)) if (source === route.source) texts.push(text);
          return texts;
        },
        async close() {},
      };
    },
    send: (route, _address, text, signal) => sender.note(route, 'reply', { source: route.source, text }, signal),
  };
}
