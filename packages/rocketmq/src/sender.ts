import {
  type Destination,
  DONE,
  type Outgoing,
  type Result,
  type Route,
  resultOf,
  type Wire,
} from '@redeliver/core/driver';
import { chunks, groupBy, hasCode } from '@redeliver/core/internal';
import { WaitRecorder } from './consume/wait-recorder.ts';
import { isStored } from './errors.ts';
import { type ControlRecords, encodeControl } from './protocol/control-records.ts';
import { LONGEST_DELAY_MS, TICK_MS } from './protocol/limits.ts';
import { statusIn } from './protocol/protobuf.ts';
import type { Proxies, TopicType } from './protocol/proxies.ts';
import { sendRequest } from './protocol/requests.ts';
import { inBytes, methods } from './protocol/stubs.ts';
import { topicsOf } from './topology/names.ts';

/** Most requests that one call keeps open. */
const WIDTH = 32;

function sizeOf({ body, key = '', subject = '', envelope = '', headers }: Wire): number {
  let text = key.length + subject.length;
  for (const name in headers) text += name.length + (headers[name] as string).length;
  return 256 + (body?.length ?? 0) + envelope.length + 3 * text;
}

/** A request goes to one queue, whole or not at all, and must stay under the size of the largest message. */
const BATCH = { count: 128, bytes: 1024 * 1024, sizeOf };

/** The part of a wait that the broker's timer gets. It is up to a tick late, so core holds the last tick in memory. */
const timerDelayMs = ({ waitMs }: Outgoing): number =>
  waitMs < 2 * TICK_MS ? 0 : Math.min(waitMs - TICK_MS, LONGEST_DELAY_MS);

/** Requests that go one after another. */
type Sequence = Outgoing[][];

/** The proxy picks a queue by key only for a message that comes alone, and the timer takes no batches. */
function sequencesFor(type: TopicType, messages: readonly Outgoing[]): Sequence[] {
  if (type === 'FIFO') {
    const byKey = groupBy(messages, (message) => message.key ?? message);
    return Array.from(byKey.values(), (sequence) => sequence.map((message) => [message]));
  }
  // Compression is a flag of the whole request.
  const goesAlone = (message: Outgoing): boolean => timerDelayMs(message) > 0 || message.properties !== undefined;
  const batches = chunks<Outgoing>(
    messages.filter((message) => !goesAlone(message)),
    BATCH,
  );
  return [...batches, ...messages.filter(goesAlone).map((message) => [message])].map((batch) => [batch]);
}

export class Sender {
  readonly waits: WaitRecorder = new WaitRecorder(this);
  readonly #proxies: Proxies;
  readonly #types = new Map<string, readonly TopicType[]>();

  constructor(proxies: Proxies) {
    this.#proxies = proxies;
  }

  async send(to: Destination, messages: readonly Outgoing[], signal: AbortSignal): Promise<Result[]> {
    const topic = to.kind === 'source' ? to.source : topicsOf(to.route)[to.kind === 'inbox' ? 'inbox' : 'deadLetters'];
    const type = await this.#typeFor(to, topic, signal);
    const failures = new Map<Outgoing, Result>();

    const sendBatch = async (batch: Outgoing[]): Promise<Result> => {
      const result = await this.#request(topic, type, batch, signal).then(() => DONE, resultOf);
      if (result.status === 'refused' && batch.length > 1) for (const message of batch) await sendBatch([message]);
      else if (result !== DONE) for (const message of batch) failures.set(message, result);
      return result;
    };
    const sequences = sequencesFor(type, messages).values();
    const work = async (): Promise<void> => {
      for (const sequence of sequences) {
        let last = DONE;
        for (const batch of sequence) {
          // What follows a failed message must not be stored ahead of its next try.
          if (last.status === 'failed') for (const message of batch) failures.set(message, last);
          else last = await sendBatch(batch);
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(WIDTH, messages.length) }, work));

    return messages.map((message) => {
      const delayed = to.kind === 'inbox' && type === 'DELAY' && timerDelayMs(message) > 0 && !failures.has(message);
      if (delayed) this.waits.delayed(to.route, timerDelayMs(message) + 2 * TICK_MS);
      return failures.get(message) ?? DONE;
    });
  }

  writeControl<K extends keyof ControlRecords>(
    route: Route,
    kind: K,
    record: ControlRecords[K],
    signal: AbortSignal,
  ): Promise<void> {
    const message = { body: encodeControl(record), subject: kind, headers: {}, waitMs: 0, attempts: 0 };
    return this.#request(topicsOf(route).notes, 'NORMAL', [message], signal);
  }

  async #typeFor(to: Destination, topic: string, signal: AbortSignal): Promise<TopicType> {
    const types = this.#types.get(topic) ?? (await this.#proxies.describe(topic, signal)).types;
    if (types.length > 0) this.#types.set(topic, types);
    const ordered = to.kind !== 'source' && to.route.ordering === 'key';
    const wanted = ordered ? 'FIFO' : to.kind === 'inbox' ? 'DELAY' : 'NORMAL';
    // The proxy does not check the type of what goes to %DLQ%.
    return types.includes(wanted) || topic.startsWith('%DLQ%') ? wanted : (types[0] ?? wanted);
  }

  async #request(topic: string, type: TopicType, batch: readonly Outgoing[], signal: AbortSignal): Promise<void> {
    const connection = this.#proxies.connect();
    const now = Date.now();
    // A DELAY topic wants a time on every message. Zero means at once, and is the only one that a batch may have.
    const deliverAt = (message: Outgoing): number | undefined =>
      type === 'DELAY' ? timerDelayMs(message) && now + timerDelayMs(message) : undefined;
    const request = sendRequest(batch, { topic: connection.resource(topic), grouped: type === 'FIFO', now, deliverAt });
    try {
      // A request is stored whole or not at all, so the reply's entry for each message is not read.
      const status = statusIn(await connection.call(inBytes(methods.sendMessage), request, signal));
      if (!isStored(status)) connection.check(status, topic);
    } catch (thrown) {
      // The topic may come back with another type.
      if (hasCode(thrown, 'NOT_PROVISIONED', 'TOPOLOGY_DIFFERS')) this.#types.delete(topic);
      throw thrown;
    }
  }
}
