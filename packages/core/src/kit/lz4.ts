import lz4 from 'lz4js';

export const LZ4_MAGIC = 0x184d2204;

interface Block {
  readonly at: number;
  readonly size: number;
  readonly isStored: boolean;
  /** The most that it can inflate to. */
  readonly bound: number;
}

/** The library's own reader of frames takes no limit, accepts one that is cut short, and misplaces block checksums. */
function blocksOf(frame: Buffer): Block[] {
  if (frame.readUInt32LE(0) !== LZ4_MAGIC) throw new RangeError('This is no LZ4 frame.');
  const flags = frame.readUInt8(4);
  const largest = 2 ** (8 + 2 * (frame.readUInt8(5) >> 4));
  const [blockChecksum, contentSize, checksum] = [flags & 0x10 && 4, flags & 0x08 && 8, flags & 0x04 && 4];
  const blocks: Block[] = [];
  let at = 7 + contentSize;
  for (let header = frame.readInt32LE(at); header !== 0; header = frame.readInt32LE(at)) {
    const [size, isStored] = [header & 0x7fffffff, header < 0];
    blocks.push({ at: at + 4, size, isStored, bound: isStored ? size : Math.min(255 * size, largest) });
    at += 4 + size + blockChecksum;
  }
  if (at + 4 + checksum !== frame.length) throw new RangeError('This is not exactly one LZ4 frame.');
  return blocks;
}

/** Inflates one LZ4 frame. Throws if its structure is damaged, or if it could inflate to more than `maxBytes`. */
export function unlz4(frame: Buffer, maxBytes: number): Buffer {
  const blocks = blocksOf(frame);
  const bound = blocks.reduce((sum, block) => sum + block.bound, 0);
  if (bound > maxBytes) throw new RangeError('The output is too large.');
  const output = Buffer.alloc(bound);
  let length = 0;
  for (const { at, size, isStored } of blocks) {
    if (isStored) length += frame.copy(output, length, at, at + size);
    else length = lz4.decompressBlock(frame, output, at, size, length);
    if (length > bound) throw new RangeError('An LZ4 block is longer than its frame allows.');
  }
  return output.subarray(0, length);
}
