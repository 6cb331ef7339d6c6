// A frame is its size, the size of its command, and the command. That of a send goes on with a magic number, a checksum
// of the rest, the size of the entry's metadata, the metadata, and the payload. Each size takes four bytes.

import crc from 'crc-32/crc32c.js';
import { decodeCommand, encodeCommand, type Reply, type Requests } from './protobuf.ts';

const HEADER_BYTES = 8;
const CHECKSUM_MAGIC = 0x0e01;
/** Far more than any command. Text, such as an HTTP response, reads as a larger size. */
const LARGEST_REPLY_BYTES = 2 ** 24;

function frameAround(command: Buffer, moreBytes: number): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_BYTES + command.length + moreBytes);
  frame.writeUInt32BE(frame.length - 4, 0);
  frame.writeUInt32BE(command.length, 4);
  frame.set(command, HEADER_BYTES);
  return frame;
}

export function commandFrame<K extends keyof Requests>(name: K, fields: Requests[K]): Buffer {
  return frameAround(encodeCommand(name, fields), 0);
}

export function sendFrame(send: Requests['send'], metadata: Buffer, payload: Buffer): Buffer {
  const command = encodeCommand('send', send);
  const frame = frameAround(command, 2 + 4 + 4 + metadata.length + payload.length);
  const checksumAt = frame.writeUInt16BE(CHECKSUM_MAGIC, HEADER_BYTES + command.length);
  const metadataAt = frame.writeUInt32BE(metadata.length, checksumAt + 4);
  frame.set(metadata, metadataAt);
  frame.set(payload, metadataAt + metadata.length);
  frame.writeInt32BE(crc.buf(frame.subarray(checksumAt + 4)), checksumAt);
  return frame;
}

/** Splits a stream of frames that have no payload into their commands. */
export class FrameReader {
  #unread: Buffer = Buffer.alloc(0);

  /** The commands that `chunk` completes. Throws for bytes that are not frames. */
  read(chunk: Buffer): Reply[] {
    const bytes = this.#unread.length === 0 ? chunk : Buffer.concat([this.#unread, chunk]);
    const replies: Reply[] = [];
    let at = 0;
    while (at + HEADER_BYTES <= bytes.length) {
      const size = bytes.readUInt32BE(at);
      if (size > LARGEST_REPLY_BYTES) throw new RangeError(`No frame has ${size} bytes.`);
      if (at + 4 + size > bytes.length) break;
      replies.push(decodeCommand(bytes.subarray(at + HEADER_BYTES, at + 4 + size)));
      at += 4 + size;
    }
    this.#unread = bytes.subarray(at);
    return replies;
  }
}
