import { setImmediate } from 'node:timers/promises';
import { allEnd, DONE, type Result, resultOf } from '@redeliver/core/driver';
import { asBuffer } from '@redeliver/core/internal';
import type { ConfirmChannel, Message } from 'amqplib';
import { type FrameSink, frameSinkOf } from './amqplib-internals.ts';
import { ByteWriter } from './byte-writer.ts';
import { type FrameTarget, type Publication, writePublish } from './frames.ts';

/** Gives the errors that arise on one channel their codes. */
export interface Causes {
  unroutable(routingKey: string): unknown;
  /** What a negative confirmation means. */
  readonly nacked: Result;
  closed(refusal: unknown): unknown;
}

interface Unconfirmed {
  readonly publication: Publication;
  readonly batch: { readonly results: Result[]; left: number; resolve(results: Result[]): void };
  readonly index: number;
}

/** The broker works on one slice while we encode the next. */
const SLICE = 100;
/** What a message usually takes beside its body. */
const OVERHEAD_BYTES = 400;

/** Publishes to one exchange, and tells for each message whether a queue has stored it. */
export class Confirms {
  readonly channel: ConfirmChannel;
  /** How many confirmations have come. */
  answers = 0;
  readonly #sink: FrameSink;
  readonly #target: FrameTarget;
  /** By sequence number, ascending. */
  readonly #unconfirmed = new Map<number, Unconfirmed>();
  #sequence = 0;
  #closed: Result | undefined;

  constructor(channel: ConfirmChannel, exchange: string, causes: Causes) {
    this.channel = channel;
    this.#sink = frameSinkOf(channel);
    this.#target = { channel: this.#sink.channel, frameMax: this.#sink.frameMax, exchange: Buffer.from(exchange) };
    let refusal: unknown = new Error('the connection was closed');
    channel.on('error', (error) => {
      refusal = error;
    });
    channel.on('ack', ({ deliveryTag, multiple }) => this.#confirm(deliveryTag, multiple, DONE));
    channel.on('nack', ({ deliveryTag, multiple }) => this.#confirm(deliveryTag, multiple, causes.nacked));
    channel.on('return', (message) => this.#return(message, resultOf(causes.unroutable(message.fields.routingKey))));
    channel.on('close', () => {
      this.#closed = resultOf(causes.closed(refusal));
      this.#confirm(this.#sequence, true, this.#closed);
    });
  }

  async publish(publications: readonly Publication[], onWritten?: () => void): Promise<Result[]> {
    const confirmed: (Result[] | Promise<Result[]>)[] = [];
    for (let at = 0; at < publications.length; at += SLICE) {
      if (at > 0) await setImmediate();
      const slice = publications.slice(at, at + SLICE);
      confirmed.push(this.#closed ? allEnd(slice, this.#closed) : this.#publishSlice(slice));
    }
    onWritten?.();
    return ([] as Result[]).concat(...(await Promise.all(confirmed)));
  }

  #publishSlice(publications: readonly Publication[]): Promise<Result[]> {
    return new Promise((resolve) => {
      const batch = { results: new Array<Result>(publications.length), left: 0, resolve };
      const out = new ByteWriter(publications.reduce((bytes, { body }) => bytes + body.length + OVERHEAD_BYTES, 0));
      publications.forEach((publication, index) => {
        try {
          writePublish(out, this.#target, publication);
          this.#unconfirmed.set(++this.#sequence, { publication, batch, index });
          batch.left++;
        } catch (error) {
          batch.results[index] = resultOf(error);
        }
      });
      if (batch.left > 0) this.#sink.write(out.written);
      else resolve(batch.results);
    });
  }

  /**
   * An unroutable message is returned and then confirmed. A return has no sequence number, so every message that it
   * could be is failed: at worst that sends one twice.
   */
  #return({ fields, properties }: Message, result: Result): void {
    for (const { publication, batch, index } of this.#unconfirmed.values()) {
      const { messageId } = publication.properties;
      const id = messageId instanceof Uint8Array ? asBuffer(messageId).toString() : messageId;
      if (id === properties.messageId && publication.routingKey === fields.routingKey) {
        batch.results[index] = result;
      }
    }
  }

  #confirm(last: number, multiple: boolean, result: Result): void {
    this.answers++;
    for (const sequence of multiple ? this.#unconfirmed.keys() : [last]) {
      const entry = sequence <= last && this.#unconfirmed.get(sequence);
      if (!entry) return;
      this.#unconfirmed.delete(sequence);
      entry.batch.results[entry.index] ??= result;
      if (--entry.batch.left === 0) entry.batch.resolve(entry.batch.results);
    }
  }
}
