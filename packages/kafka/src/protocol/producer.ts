import { DONE, type Result, resultOf } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { check, errorFor, topicNamed, typeOf, typeOfCode } from '../errors.ts';
import { writeBatch } from './batches.ts';
import type { NewRecord } from './records.ts';
import { nameOf, type TopicPartition } from './requests.ts';
import { retrying } from './retrying.ts';

/** Records for one partition, which Kafka stores or refuses together. */
export interface Batch<R extends NewRecord = NewRecord> extends TopicPartition {
  readonly records: readonly R[];
  readonly compress: boolean;
  /** Kept while it is unknown whether the batch is stored. Kafka recognises these very bytes if they come again. */
  bytes?: Buffer | undefined;
  /** Of its last write. */
  result?: Promise<Result>;
}

/** A producer id, and the next sequence number on each partition that it has written to. */
interface ProducerState {
  readonly producerId: bigint;
  readonly epoch: number;
  readonly sequences: Map<string, number>;
  /**
   * The memory for its next request's batches, since fresh memory costs more than encoding them. It is safe to overwrite,
   * because a state is used again only after a request that has left no batch to resend.
   */
  arena: Buffer;
}

const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 20_000;
/** The broker has forgotten the producer, and has not stored the batch. */
const FORGOTTEN = /^(OUT_OF_ORDER_SEQUENCE_NUMBER|UNKNOWN_PRODUCER_ID|INVALID_PRODUCER_EPOCH)$/;
/** A producer id is dropped once it has written to this many partitions, so that deleted topics do not leak memory. */
const MOST_SEQUENCES = 10_000;
const LARGEST_ARENA_BYTES = 2 ** 20;
const ASK_AGAIN_MS = 60_000;

/** A broker that has just started has no producer ids to give for a moment. */
const isFetchingIds = (error: unknown): boolean => typeOf(error) === 'GROUP_LOAD_IN_PROGRESS';

/**
 * Writes batches idempotently: one that is resent after a failure is stored once.
 *
 * Producer ids are pooled. Each request in flight has one to itself, and an id whose request has failed is never used
 * for a new batch. So a batch with an unknown outcome blocks no other, and may be resent at any time, or never.
 */
export class Producer {
  readonly #idle: ProducerState[] = [];
  /** Until then it writes without a producer id. Before Kafka 2.8 one needs `IdempotentWrite`, which may be denied. */
  #deniedUntil = 0;

  /**
   * Stores one batch a partition, all of one topic, on all replicas that are in sync. It sets each batch's `result`, which
   * never rejects. Once `signal` aborts, a request that has not been sent never is.
   */
  write(leader: Connection, batches: readonly Batch[], signal: AbortSignal): void {
    const results = this.#write(leader, batches, signal).catch((cause) => batches.map(() => resultOf(cause)));
    for (const [index, batch] of batches.entries()) batch.result = results.then((all) => all[index] as Result);
  }

  async #write(leader: Connection, batches: readonly Batch[], signal: AbortSignal): Promise<Result[]> {
    const fresh = batches.filter(({ bytes }) => !bytes);
    const ask = () => retrying(() => this.#initProducerId(leader), signal, isFetchingIds);
    const state = fresh.length > 0 ? (this.#idle.pop() ?? (await ask())) : undefined;
    const sequenceOf = (batch: Batch): number => state?.sequences.get(nameOf(batch)) ?? 0;
    let used = 0;
    const allocate = (size: number): Buffer => {
      used += size;
      return state && used <= state.arena.length ? state.arena.subarray(used - size, used) : Buffer.allocUnsafe(size);
    };
    const errorCodes = await produce(leader, batches, (batch) => {
      signal.throwIfAborted();
      batch.bytes ??= writeBatch(
        batch.records,
        batch.compress,
        state && { ...state, sequence: sequenceOf(batch) },
        allocate,
      );
      return batch.bytes;
    });
    const results = batches.map((batch) => {
      const errorCode = errorCodes.get(batch.partition) ?? -1;
      const type = typeOfCode(errorCode);
      const stored = type === 'NONE' || type === 'DUPLICATE_SEQUENCE_NUMBER';
      const result = stored ? DONE : resultOf(errorFor(errorCode, topicNamed(batch.topic)));
      if (result.status !== 'failed' || FORGOTTEN.test(type)) batch.bytes = undefined;
      if (stored && fresh.includes(batch)) {
        state?.sequences.set(nameOf(batch), (sequenceOf(batch) + batch.records.length) % 2 ** 31);
      }
      return result;
    });
    const usable = state && state.sequences.size < MOST_SEQUENCES;
    if (!usable || results.some(({ status }) => status === 'failed')) return results;
    if (state.arena.length < used && used <= LARGEST_ARENA_BYTES) {
      state.arena = Buffer.allocUnsafeSlow(Math.min(2 * used, LARGEST_ARENA_BYTES));
    }
    this.#idle.push(state);
    return results;
  }

  async #initProducerId(broker: Connection): Promise<ProducerState | undefined> {
    if (performance.now() < this.#deniedUntil) return undefined;
    const { errorCode, ...state } = await broker.rawRequest({
      api: 'InitProducerId',
      versions: [1],
      // No transactional id, and so no timeout.
      write: (request) => request.string(null).int32(-1),
      read(response, throttled) {
        throttled(response.int32());
        return { errorCode: response.int16(), producerId: response.int64(), epoch: response.int16() };
      },
    });
    if (typeOfCode(errorCode) === 'CLUSTER_AUTHORIZATION_FAILED') {
      this.#deniedUntil = performance.now() + ASK_AGAIN_MS;
      return undefined;
    }
    check(errorCode, 'The request for a producer id');
    return { ...state, sequences: new Map(), arena: Buffer.alloc(0) };
  }
}

/** Resolves to each partition's error code. */
function produce(leader: Connection, batches: readonly Batch[], bytesOf: (batch: Batch) => Buffer) {
  return leader.rawRequest({
    api: 'Produce',
    versions: [7],
    write(request) {
      request.string(null).int16(ALL_REPLICAS).int32(REPLICATION_TIMEOUT_MS);
      request.length(1).string((batches[0] as Batch).topic);
      request.structs(batches, (batch) => request.int32(batch.partition).bytes(bytesOf(batch)));
    },
    read(response, throttled) {
      const errorCodes = new Map<number, number>();
      response.structs(() => {
        response.string();
        response.structs(() => {
          errorCodes.set(response.int32(), response.int16());
          response.skip(24); // base offset, append time and first offset
        });
      });
      throttled(response.int32());
      return errorCodes;
    },
  });
}
