// Kafka's record batch (message format 2). kafkajs's own codec cannot write a null header, garbles one named
// `constructor`, lets some aborted records through, and takes more time for a record than all the rest of a delivery.
import { gzipSync } from 'node:zlib';
import { RedeliverError } from '@redeliver/core/driver';
import { crc32c } from './checksum.ts';
import { decompress, GZIP } from './compression.ts';
import { type NewRecord, readRecord, type StoredRecord, sizeOf } from './records.ts';
import { FieldCursor, varintSize } from './varints.ts';

export interface AbortedTransaction {
  readonly producerId: bigint;
  readonly firstOffset: number;
}

/** A batch that has been checked and decompressed. */
export interface FetchedBatch {
  readonly firstOffset: number;
  readonly size: number;
  /** Its records from the fetch's offset on. */
  decode(): StoredRecord[];
}

export interface Batches {
  readonly batches: readonly FetchedBatch[];
  /** The offset after the last whole batch, which may be past the last record. */
  readonly next: number;
  /** Of the last whole batch, if there is one. */
  readonly leaderEpoch: number | undefined;
  readonly largestBytes: number;
}

/** The idempotent producer's fields, by which the broker recognises a batch that it has already stored. */
export interface BatchSequence {
  readonly producerId: bigint;
  readonly epoch: number;
  readonly sequence: number;
}

// Where the fields of a batch begin.
const AT = { length: 8, epoch: 12, magic: 16, crc: 17, attributes: 21, lastDelta: 23, firstTime: 27, maxTime: 35 };
const PRODUCER_AT = 43;
const COUNT_AT = 57;
const RECORDS_AT = 61;
const ATTRIBUTE = { codec: 0x07, appendTime: 0x08, transactional: 0x10, control: 0x20 };

const readInt64 = (bytes: Buffer, at: number): number => bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4);

export function writeBatch(
  records: readonly NewRecord[],
  compress = false,
  idempotence?: BatchSequence,
  allocate: (size: number) => Buffer = Buffer.allocUnsafe,
): Buffer {
  const firstTime = records[0]?.timestamp ?? 0;
  const sizes = records.map(
    (each, index) => 1 + varintSize(each.timestamp - firstTime) + varintSize(index) + sizeOf(each),
  );
  const total = sizes.reduce((sum, size) => sum + varintSize(size) + size, RECORDS_AT);
  const cursor = new FieldCursor(allocate(total), RECORDS_AT);
  let maxTime = firstTime;
  records.forEach(({ timestamp, key, value, headers }, index) => {
    maxTime = Math.max(maxTime, timestamp);
    cursor.writeVarint(sizes[index] as number);
    cursor.writeVarint(0);
    cursor.writeVarint(timestamp - firstTime);
    cursor.writeVarint(index);
    cursor.writeBytes(key);
    cursor.writeBytes(value);
    cursor.writeVarint(headers.length);
    for (const header of headers) for (const part of header) cursor.writeBytes(part);
  });

  let batch = cursor.bytes;
  if (compress) batch = Buffer.concat([batch.subarray(0, RECORDS_AT), gzipSync(batch.subarray(RECORDS_AT))]);
  batch.fill(0, 0, PRODUCER_AT).fill(0xff, PRODUCER_AT, COUNT_AT);
  batch.writeInt32BE(batch.length - AT.epoch, AT.length);
  batch.writeInt8(2, AT.magic);
  batch.writeInt16BE(compress ? GZIP : 0, AT.attributes);
  batch.writeInt32BE(records.length - 1, AT.lastDelta);
  batch.writeBigInt64BE(BigInt(firstTime), AT.firstTime);
  batch.writeBigInt64BE(BigInt(maxTime), AT.maxTime);
  if (idempotence) {
    batch.writeBigInt64BE(idempotence.producerId, PRODUCER_AT);
    batch.writeInt16BE(idempotence.epoch, PRODUCER_AT + 8);
    batch.writeInt32BE(idempotence.sequence, PRODUCER_AT + 10);
  }
  batch.writeInt32BE(records.length, COUNT_AT);
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.crc);
  return batch;
}

/** `readBatches` stops after decompressing this much. The batches after that are fetched again. */
const ENOUGH_BYTES = 16 * 2 ** 20;

function checkBatch(batch: Buffer, where: string): void {
  if ((batch[AT.magic] ?? 2) < 2) {
    const fix = 'Consume it with another client, or move the group past it.';
    throw new RedeliverError('UNSUPPORTED', `${where} is in the record format of Kafka 0.10 or older. ${fix}`);
  }
  if (batch.length >= RECORDS_AT && crc32c(batch.subarray(AT.attributes)) === batch.readUInt32BE(AT.crc)) return;
  const fix = "If it stays so, have another replica lead the partition, or move the group's offset past the batch.";
  throw new RedeliverError('BROKER_ERROR', `${where} is in a damaged batch: its CRC does not match. ${fix}`);
}

/**
 * The committed records from offset `from` on. A fetch may begin before that, and end in a part of a batch. A batch that
 * cannot be read ends the read, and is an error once it is the first. `where` names the partition in that error.
 */
export async function readBatches(
  bytes: Buffer,
  from: number,
  aborted: readonly AbortedTransaction[],
  where: string,
): Promise<Batches> {
  const batches: FetchedBatch[] = [];
  const upcoming = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint>();
  let next = from;
  let leaderEpoch: number | undefined;
  let largestBytes = 0;
  let inflatedBytes = 0;
  for (let at = 0, end = 0; at + AT.epoch <= bytes.length && inflatedBytes < ENOUGH_BYTES; at = end) {
    end = at + AT.epoch + bytes.readUInt32BE(at + AT.length);
    if (end > bytes.length) break;
    const attributes = bytes[at + AT.attributes + 1] ?? 0;
    let inflated: Buffer | undefined;
    try {
      checkBatch(bytes.subarray(at, end), `Offset ${next} of ${where}`);
      const codec = bytes.readInt32BE(at + COUNT_AT) > 0 ? attributes & ATTRIBUTE.codec : 0;
      if (codec) inflated = await decompress(codec, bytes.subarray(at + RECORDS_AT, end));
    } catch (cause) {
      if (next === from) throw cause;
      break;
    }
    leaderEpoch = bytes.readInt32BE(at + AT.epoch);
    const firstOffset = readInt64(bytes, at);
    next = Math.max(next, firstOffset + bytes.readInt32BE(at + AT.lastDelta) + 1);
    largestBytes = Math.max(largestBytes, end - at);
    if (next > from) inflatedBytes += inflated?.length ?? 0;

    if (attributes & (ATTRIBUTE.transactional | ATTRIBUTE.control)) {
      while ((upcoming.at(-1)?.firstOffset ?? next) < next) aborting.add(upcoming.pop()?.producerId as bigint);
      const producerId = bytes.readBigInt64BE(at + PRODUCER_AT);
      if (attributes & ATTRIBUTE.control) aborting.delete(producerId);
      if (attributes & ATTRIBUTE.control || aborting.has(producerId)) continue;
    }

    const count = bytes.readInt32BE(at + COUNT_AT);
    const body = inflated ?? bytes.subarray(at + RECORDS_AT, end);
    const appended = (attributes & ATTRIBUTE.appendTime) !== 0;
    const time = readInt64(bytes, at + (appended ? AT.maxTime : AT.firstTime));
    const decode = (): StoredRecord[] => {
      const cursor = new FieldCursor(body, 0);
      const records: StoredRecord[] = [];
      for (let left = count; left > 0; left--) {
        const record = readRecord(cursor, firstOffset, time, appended);
        if (record.offset >= from) records.push(record);
      }
      return records;
    };
    batches.push({ firstOffset, size: body.length, decode });
  }
  return { batches, next, leaderEpoch, largestBytes };
}

export const recordsOf = (batches: readonly FetchedBatch[]): StoredRecord[] =>
  batches.flatMap(({ decode }) => decode());
