import { RedeliverError, type Replies } from '@redeliver/core/driver';
import type { Lazy } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { addAndRead } from '../protocol/markers.ts';
import { DEFAULT_EXCHANGE, type Publisher } from '../protocol/publisher.ts';
import { findQueue } from '../topology/describe.ts';
import { queuesOf } from '../topology/names.ts';

/** A stored format. No fingerprint looks like this `correlationId`, so readers of crash markers skip it. */
const REPLY = { type: 'reply.v1', correlationId: 'reply', expiration: '60000' };

/** Replies go through the marks queue, on which consumers and operators already have permissions. */
export function repliesOn(publishing: Lazy<Connection>, publisher: Publisher): Replies {
  return {
    async open(route, signal) {
      const { marks } = queuesOf(route);
      if (!(await findQueue(await publishing.get(signal), marks))) {
        throw new RedeliverError('UNSUPPORTED', `Consumers report through "${marks}", which is not provisioned.`);
      }
      const read = async (limited: AbortSignal): Promise<string[]> =>
        addAndRead(await publishing.get(limited), marks, REPLY, limited, (replies, channel) => {
          for (const reply of replies) channel.ack(reply);
          return replies.map(({ content }) => content.toString()).filter((text) => text !== '');
        });
      return { address: '', read, close: async () => {} };
    },
    async send(route, _address, text, signal) {
      const reply = { routingKey: queuesOf(route).marks, body: Buffer.from(text), properties: REPLY };
      const [result] = await publisher.publish(DEFAULT_EXCHANGE, [reply], signal);
      if (result && 'cause' in result) throw result.cause;
    },
  };
}
