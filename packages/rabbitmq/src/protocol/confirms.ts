import { setImmediate } from 'node:timers/promises';
import { allEnd, DONE, RedeliverError, type Result, resultOf, tooLarge } from '@redeliver/core/driver';
import { type ConfirmChannel, IllegalOperationError, type Message, type Options } from 'amqplib';
import { TEXT_PROPERTIES } from '../wire.ts';
import { publishBinary } from './amqplib-internals.ts';

export interface Publication {
  readonly routingKey: string;
  readonly body: Buffer;
  /** Its text properties may be Buffers. */
  readonly options: Options.Publish;
}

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

/** Publishes to one exchange, and tells for each message whether a queue has stored it. */
export class Confirms {
  readonly channel: ConfirmChannel;
  /** How many confirmations have come. */
  answers = 0;
  readonly #exchange: string;
  /** By sequence number, ascending. */
  readonly #unconfirmed = new Map<number, Unconfirmed>();
  #sequence = 0;
  #closed: Result | undefined;

  constructor(channel: ConfirmChannel, exchange: string, causes: Causes) {
    this.channel = channel;
    this.#exchange = exchange;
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

  /** Throws if the channel is closed. */
  async publish(publications: readonly Publication[], onWritten?: () => void): Promise<Result[]> {
    const confirmed: (Result[] | Promise<Result[]>)[] = [];
    for (let at = 0; at < publications.length; at += SLICE) {
      if (at > 0) await setImmediate();
      const slice = publications.slice(at, at + SLICE);
      confirmed.push(at > 0 && this.#closed ? allEnd(slice, this.#closed) : this.#publishSlice(slice));
    }
    onWritten?.();
    return (await Promise.all(confirmed)).flat();
  }

  #publishSlice(publications: readonly Publication[]): Promise<Result[]> {
    return new Promise((resolve) => {
      const batch = { results: new Array<Result>(publications.length), left: 0, resolve };
      publications.forEach((publication, index) => {
        try {
          this.#write(publication);
          this.#unconfirmed.set(++this.#sequence, { publication, batch, index });
          batch.left++;
        } catch (error) {
          if (error instanceof IllegalOperationError) throw error;
          batch.results[index] = resultOf(unencodable(error as Error));
        }
      });
      if (batch.left === 0) resolve(batch.results);
    });
  }

  #write({ routingKey, body, options }: Publication): void {
    const { channel } = this;
    if (TEXT_PROPERTIES.some((name) => typeof options[name] === 'object')) {
      publishBinary(channel, options, (filled) => channel.publish(this.#exchange, routingKey, body, filled));
    } else channel.publish(this.#exchange, routingKey, body, options);
  }

  /**
   * An unroutable message is returned and then confirmed. A return has no sequence number, so every message that it
   * could be is failed: at worst that sends one twice.
   */
  #return({ fields, properties }: Message, result: Result): void {
    for (const { publication, batch, index } of this.#unconfirmed.values()) {
      const id = publication.options.messageId?.toString();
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

function unencodable(cause: Error): RedeliverError {
  if (cause.message.includes('encoding buffer')) return tooLarge('the 64 KiB that its headers may take', cause);
  return new RedeliverError('INVALID_MESSAGE', `AMQP cannot hold the message: ${cause.message}.`, { cause });
}
