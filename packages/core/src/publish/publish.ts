import { batched } from '../batcher.ts';
import { type Broker, type Link, linkOf } from '../broker.ts';
import { chunks } from '../chunks.ts';
import type { Destination, Outgoing } from '../contract/driver.ts';
import { allEnd, type Result } from '../contract/result.ts';
import { pack } from '../envelope/pack.ts';
import { RedeliverError } from '../errors.ts';
import { publicError } from '../secrets.ts';
import { PATIENCE_MS, sendPatiently } from '../send.ts';
import { toName } from '../topology/subscription.ts';
import { type NewMessage, toContent } from './content.ts';

const MAX_MESSAGES = 5000;
const MAX_BYTES = 16 * 2 ** 20;

/** Some messages were not confirmed. Its `code` is that of the first. */
export class PublishError extends RedeliverError {
  override name = 'PublishError';
  /** By position in the call. All others were stored. After a lost connection, these may have been too. */
  readonly failed: readonly { readonly index: number; readonly error: RedeliverError }[];

  constructor(failed: PublishError['failed'], total: number) {
    const { error } = failed[0] as PublishError['failed'][number];
    const count = total > 1 ? `${failed.length} of ${total} messages were not published. ` : '';
    super(error.code, count + error.message, { cause: error });
    this.failed = failed;
  }
}

interface Call {
  readonly messages: readonly Outgoing[];
  readonly at: number;
}

/** Publishes to one source. Calls that overlap share requests, one after another, so their order is kept. */
class Publisher {
  readonly send: (call: Call) => Promise<Result[]>;
  readonly #link: Link;
  readonly #to: Destination;
  /** When the broker last took a request. A long queue is no reason to give up while it moves. */
  #movedAt = 0;

  constructor(link: Link, to: Destination) {
    this.#link = link;
    this.#to = to;
    this.send = batched({ size: MAX_MESSAGES, concurrent: 1 }, async (calls: Call[]) => {
      const results = await this.#sendAll(
        calls.flatMap((call) => call.messages),
        (calls.at(-1) as Call).at,
      );
      let next = 0;
      return calls.map(({ messages }) => {
        next += messages.length;
        return results.slice(next - messages.length, next);
      });
    });
  }

  async #sendAll(messages: Outgoing[], at: number): Promise<Result[]> {
    const parts: Result[][] = [];
    const count = this.#link.driver.rules(this.#to).maxPerSend ?? MAX_MESSAGES;
    let outage: Result | undefined;
    for (const part of chunks(messages, { count, bytes: MAX_BYTES, sizeOf: (each) => each.body?.length ?? 0 })) {
      const giveUpAt = Math.max(at, this.#movedAt) + PATIENCE_MS;
      const results = outage ? allEnd(part, outage) : await sendPatiently(this.#link, this.#to, part, giveUpAt);
      outage = results.find((result) => result.status === 'failed');
      if (!outage) this.#movedAt = Date.now();
      parts.push(results);
    }
    return parts.length === 1 ? (parts[0] as Result[]) : parts.flat();
  }
}

const publishers = new WeakMap<Link, Map<string, Publisher>>();

function publisherFor(link: Link, source: string): Publisher {
  const bySource = publishers.get(link) ?? new Map<string, Publisher>();
  publishers.set(link, bySource);
  const publisher = bySource.get(source) ?? new Publisher(link, { kind: 'source', source: toName('source', source) });
  bySource.set(source, publisher);
  return publisher;
}

/**
 * Resolves once the broker has stored the messages. It rides out an outage of up to 30 s, which can store a message
 * twice. If any message is malformed, none is sent.
 */
export async function publish(
  broker: Broker,
  source: string,
  messages: NewMessage | readonly NewMessage[],
): Promise<void> {
  const link = linkOf(broker);
  const publisher = publisherFor(link, source);
  const rules = link.driver.rules({ kind: 'source', source });
  const list: readonly NewMessage[] = Array.isArray(messages) ? messages : [messages];
  const outgoing = list.map((message) => pack(toContent(message), rules));

  let sent: Promise<Result[]>;
  const finished = link.beforeClose(() => sent);
  sent = publisher.send({ messages: outgoing, at: Date.now() });
  const results = await sent;
  finished();
  if (results.every((result) => result.status === 'done')) return;

  const errors = new Map<unknown, RedeliverError>();
  const failed = results.flatMap((result, index) => {
    if (result.status === 'done') return [];
    const cause = 'cause' in result ? result.cause : result.status;
    const error = errors.get(cause) ?? publicError(cause, link.scrub);
    errors.set(cause, error);
    return [{ index, error }];
  });
  throw new PublishError(failed, list.length);
}
