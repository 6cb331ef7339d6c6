import { batched } from '../batcher.ts';
import { type Broker, type BrokerRuntime, runtimeOf } from '../broker.ts';
import type { Destination, Outgoing } from '../contract/driver.ts';
import type { Result } from '../contract/result.ts';
import type { Content } from '../contract/wire.ts';
import { pack } from '../envelope/pack.ts';
import { RedeliverError } from '../errors.ts';
import { refuseExtra } from '../options.ts';
import { publicError } from '../secrets.ts';
import { sendPatiently } from '../send.ts';
import { toName } from '../topology/subscription.ts';
import { type NewMessage, toContent } from './content.ts';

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
    // Logging the error should not print a stack for each of thousands of messages.
    Object.defineProperty(this, 'failed', { enumerable: false });
  }
}

interface Call {
  readonly messages: readonly Outgoing[];
  /** When it was made, by `performance.now()`. */
  readonly at: number;
}

type Publisher = (call: Call) => Promise<Result[]>;

/** A call of this many messages gains little from sharing its requests. */
const LARGE_CALL = 100;

/**
 * Calls that overlap share requests, one after another, so their order is kept. Where the source keeps none, a large call
 * goes beside the others.
 */
function publisherTo(runtime: BrokerRuntime, to: Destination): Publisher {
  // A call that has queued is not given up on for that, as long as the broker has been taking messages meanwhile.
  let movedAt = 0;
  const sendAll = async (calls: Call[]): Promise<Result[][]> => {
    const messages = calls.flatMap((call) => call.messages);
    const results = await sendPatiently(runtime, to, messages, Math.max(movedAt, (calls.at(-1) as Call).at));
    if (results.at(-1)?.status !== 'failed') movedAt = performance.now();
    let next = 0;
    return calls.map(({ messages: { length } }) => {
      next += length;
      return results.slice(next - length, next);
    });
  };
  const together = batched({ size: 5000, concurrent: 1 }, sendAll);
  if (!runtime.driver.rules(to).unordered) return together;
  // Only one, since calls that queue through an outage must fail together, and not each after a timeout of its own.
  let overtaking = false;
  return async (call) => {
    if (overtaking || call.messages.length < LARGE_CALL) return together(call);
    overtaking = true;
    const [results] = await sendAll([call]);
    overtaking = false;
    return results as Result[];
  };
}

const publishers = new WeakMap<BrokerRuntime, Map<string, Publisher>>();

function publisherFor(runtime: BrokerRuntime, source: string): Publisher {
  const bySource = publishers.get(runtime) ?? new Map<string, Publisher>();
  publishers.set(runtime, bySource);
  const publisher = bySource.get(source) ?? publisherTo(runtime, { kind: 'source', source: toName('source', source) });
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
  ...extra: never[]
): Promise<void> {
  refuseExtra(
    'publish()',
    extra,
    `Options go on the message, as in { body, delay: '5s' }, and several messages in an array.`,
  );
  const runtime = runtimeOf(broker);
  const contents = (Array.isArray(messages) ? messages : [messages]).map((each) => toContent(each, runtime.clock));
  if (!runtime.observer) return send(runtime, source, contents);
  return runtime.observer.publish(source, contents, (observed) => send(runtime, source, observed));
}

async function send(runtime: BrokerRuntime, source: string, contents: Content[]): Promise<void> {
  const publisher = publisherFor(runtime, source);
  const rules = runtime.driver.rules({ kind: 'source', source });
  const outgoing = contents.map((content) => pack(content, rules));

  let sent: Promise<Result[]>;
  const finished = runtime.beforeClose(() => sent);
  sent = publisher({ messages: outgoing, at: performance.now() });
  const results = await sent;
  finished();
  if (results.every((result) => result.status === 'done')) return;

  const errors = new Map<unknown, RedeliverError>();
  const failed = results.flatMap((result, index) => {
    if (result.status === 'done') return [];
    const cause = 'cause' in result ? result.cause : result.status;
    const error = errors.get(cause) ?? publicError(cause, runtime.scrub);
    errors.set(cause, error);
    return [{ index, error }];
  });
  throw new PublishError(failed, contents.length);
}
