import crc from 'crc-32/crc32c.js';

/** The checksum of a record batch. */
export const crc32c = (bytes: Uint8Array): number => crc.buf(bytes) >>> 0;
