import { type Broker, type BrokerRuntime, runtimeOf } from '../broker.ts';
import type { Result } from '../contract/result.ts';
import type { Content } from '../contract/wire.ts';
import { RedeliverError } from '../errors.ts';
import { refuseExtra } from '../options.ts';
import { publicError } from '../secrets.ts';
import { toName } from '../topology/subscription.ts';
import { type NewMessage, toContent } from './content.ts';
import { Publisher } from './publisher.ts';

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

const publishers = new WeakMap<BrokerRuntime, Map<string, Publisher>>();

function publisherFor(runtime: BrokerRuntime, source: string): Publisher {
  const known = publishers.get(runtime)?.get(source);
  if (known) return known;
  const publisher = new Publisher(runtime, { kind: 'source', source: toName('source', source) });
  publishers.set(runtime, (publishers.get(runtime) ?? new Map()).set(source, publisher));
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
  if (!runtime.observer) return await send(runtime, source, contents);
  return runtime.observer.publish(source, contents, (observed) => send(runtime, source, observed));
}

async function send(runtime: BrokerRuntime, source: string, contents: Content[]): Promise<void> {
  const publisher = publisherFor(runtime, source);
  let sent: Promise<Result[]> | undefined;
  const finished = runtime.beforeClose(async () => sent);
  sent = publisher.publish(contents);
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
