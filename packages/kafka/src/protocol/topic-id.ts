import { hasCode } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { check, topicNamed } from '../errors.ts';
import { Encoder } from './internals.ts';

const VERSION = 10;
const ID_BYTES = 16;

/** What tells a topic from an earlier one of the same name. It is empty before Kafka 2.8. */
export async function topicId(broker: Connection, topic: string): Promise<string> {
  // No tags, one topic, no id, its name; then no tags, three options that are off, and no tags.
  const request = new Encoder().writeInt8(0).writeInt8(2).writeBuffer(Buffer.alloc(ID_BYTES));
  request.writeUVarIntString(topic).writeBuffer(Buffer.alloc(5));
  try {
    const response = await broker.exchange('Metadata', VERSION, request);
    const skipText = (): void => response.forward(Math.max(response.readUVarInt() - 1, 0));
    const skipTags = (): void => {
      for (let left = response.readUVarInt(); left > 0; left--) {
        response.readUVarInt();
        response.forward(response.readUVarInt());
      }
    };
    skipTags();
    response.forward(4); // throttle time
    for (let brokers = response.readUVarInt() - 1; brokers > 0; brokers--) {
      response.forward(4); // node
      skipText(); // host
      response.forward(4); // port
      skipText(); // rack
      skipTags();
    }
    skipText(); // cluster
    response.forward(5); // controller, and the number of topics
    check(response.readInt16(), topicNamed(topic));
    skipText();
    return response.readBytes(ID_BYTES)?.toString('base64url') ?? '';
  } catch (cause) {
    if (hasCode(cause, 'UNSUPPORTED')) return '';
    throw cause;
  }
}
