import { randomUUID } from 'node:crypto';
import { abortable, type Destination, type Outgoing, type Result, type Route, tierFor } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Connection } from './connection.ts';
import { ifDenied } from './errors.ts';
import type { Publication } from './protocol/frames.ts';
import { DEFAULT_EXCHANGE, type Publisher } from './protocol/publisher.ts';
import { findQueue } from './topology/describe.ts';
import { queuesOf, tiersOf } from './topology/names.ts';
import { adoptSourceQueue, isPlainQueue } from './topology/source-queue.ts';
import { encode, SUBJECT_HEADER } from './wire.ts';

/** What a sender needs to know of the live topology. */
export interface Lookups {
  ask<T>(signal: AbortSignal, question: (connection: Connection) => Promise<T>): Promise<T>;
  readsHere(inbox: string): boolean;
}

const isUnprovisioned = (result: Result): boolean =>
  result.status === 'failed' && hasCode(result.cause, 'NOT_PROVISIONED');

interface Source {
  /** Whether it is a plain queue and not an exchange. Unknown until a send has been answered. */
  isQueue?: boolean;
  /** Resolves when the next send may be written. */
  written?: Promise<void>;
}

/** Chooses the exchange or queue for each message. */
export class Sender {
  readonly #publisher: Publisher;
  readonly #lookups: Lookups;
  /** The generated ids of failed messages, so that a resend has the same id. */
  readonly #ids = new WeakMap<Outgoing, string>();
  readonly #sources = new Map<string, Source>();

  constructor(publisher: Publisher, lookups: Lookups) {
    this.#publisher = publisher;
    this.#lookups = lookups;
  }

  send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    if (to.kind === 'source') return this.#toSource(to.source, messages, signal);
    if (to.kind === 'inbox') return this.#toInbox(to.route, messages, signal);
    const { deadLetters } = queuesOf(to.route);
    return this.#toQueues(messages, () => deadLetters, signal);
  }

  #toQueues(
    messages: readonly Outgoing[],
    queueOf: (message: Outgoing) => string,
    signal: AbortSignal,
  ): Promise<Result[]> {
    return this.#publisher.publish(
      DEFAULT_EXCHANGE,
      messages.map((message) => publication(queueOf(message), message)),
      signal,
    );
  }

  async #toInbox(route: Route, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    const toMain = async (): Promise<Result[]> => {
      const { main } = queuesOf(await this.#lookups.ask(signal, (connection) => adoptSourceQueue(connection, route)));
      return this.#toQueues(messages, () => main, signal);
    };
    if (route.ordering === 'key') return toMain();

    const { main, inbox, wait } = queuesOf(route);
    const tiers = tiersOf(route);
    const isBacklog = ({ waitMs, attempts }: Outgoing): boolean => waitMs === 0 && attempts === 0;
    const backlog = messages.some(isBacklog) && (await this.#hasNoConsumer(route, signal)) ? main : inbox;
    const queueOf = (message: Outgoing): string => {
      const tierMs = tierFor(tiers, message.waitMs);
      return tierMs !== undefined ? wait(tierMs) : isBacklog(message) ? backlog : inbox;
    };
    const results = await this.#toQueues(messages, queueOf, signal);
    // A redrive needs no more than source and group, so it may not know that the group is ordered and has no inbox.
    const mayBeOrdered = route.ordering === undefined && messages.every(({ waitMs }) => waitMs === 0);
    if (mayBeOrdered && results.every(isUnprovisioned)) return toMain();
    return results.map((result, index) => {
      if (!isUnprovisioned(result)) return result;
      const isOptional = (tierFor(tiers, (messages[index] as Outgoing).waitMs) ?? 0) > route.longestWaitMs;
      return isOptional ? { status: 'refused', cause: (result as { cause: unknown }).cause } : result;
    });
  }

  /** With no consumer, all in the inbox is counted as waiting retries. So messages that have not failed go to the main queue. */
  async #hasNoConsumer(route: Route, signal: AbortSignal): Promise<boolean> {
    const { main, inbox } = queuesOf(route);
    if ((route.names.queue ?? route.names.retry) !== undefined || this.#lookups.readsHere(inbox)) return false;
    return this.#lookups.ask(signal, (connection) =>
      Promise.all([findQueue(connection, inbox), findQueue(connection, main)]).then(
        ([retries, backlog]) => backlog !== undefined && !retries?.consumerCount,
        ifDenied(false),
      ),
    );
  }

  /** Sends overlap while they await their confirms, but are written one after another, which keeps their order. */
  async #toSource(name: string, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    const source = this.#sources.get(name) ?? {};
    const earlier = source.written;
    let written!: () => void;
    source.written = new Promise((resolve) => {
      written = resolve;
    });
    this.#sources.set(name, source);
    try {
      if (earlier) await abortable(earlier, signal);
      const isQueue = source.isQueue ?? false;
      // While the kind of source is a guess, this send may have to be written again.
      const onWritten = source.isQueue === undefined ? undefined : written;
      const results = await this.#publish(name, isQueue, messages, signal, onWritten);
      if (results.some(({ status }) => status === 'done')) source.isQueue ??= isQueue;
      else if (results.some(isUnprovisioned)) {
        const isQueueNow = await this.#lookups
          .ask(signal, (connection) => isPlainQueue(connection, name))
          .catch(() => isQueue);
        if (isQueueNow === isQueue) return results;
        source.isQueue = isQueueNow;
        return await this.#publish(name, isQueueNow, messages, signal);
      }
      return results;
    } finally {
      written();
    }
  }

  async #publish(
    source: string,
    isQueue: boolean,
    messages: readonly Outgoing[],
    signal: AbortSignal,
    onWritten?: () => void,
  ): Promise<Result[]> {
    const timestamp = Math.floor(Date.now() / 1000);
    const publications = messages.map((message) => {
      const made = publication(isQueue ? source : (message.subject ?? ''), message);
      made.properties.messageId ??= this.#ids.get(message) ?? randomUUID();
      made.properties.timestamp ??= timestamp;
      if (isQueue && message.subject !== undefined)
        made.properties.headers = { ...made.properties.headers, [SUBJECT_HEADER]: message.subject };
      return made;
    });
    const results = await this.#publisher.publish(isQueue ? DEFAULT_EXCHANGE : source, publications, signal, onWritten);
    messages.forEach((message, index) => {
      if (results[index]?.status === 'failed')
        this.#ids.set(message, publications[index]?.properties.messageId as string);
    });
    return results;
  }
}

function publication(routingKey: string, message: Outgoing): Publication {
  return { routingKey, body: message.body as Uint8Array, properties: encode(message) };
}
