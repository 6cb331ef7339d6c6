import {
  type BatchResultErrorEntry,
  ChangeMessageVisibilityBatchCommand,
  CreateQueueCommand,
  DeleteMessageBatchCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  ListQueueTagsCommand,
  type Message,
  type MessageSystemAttributeName,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  type SendMessageBatchRequestEntry,
  SetQueueAttributesCommand,
  TagQueueCommand,
} from '@aws-sdk/client-sqs';
import { allEnd, DONE, LOST, RedeliverError, type Result, resultOf } from '@redeliver/core/driver';
import type { Connection } from '../connection.ts';
import { classify } from '../errors.ts';
import { isFifo, isUrl, nameOf } from '../topology/names.ts';
import type { Attributes } from './attributes.ts';
import { onDateHeader } from './fast-path.ts';
import { RecentChanges } from './recent-changes.ts';

export type Entry = Omit<SendMessageBatchRequestEntry, 'Id'>;

export interface Poll {
  readonly max: number;
  readonly waitSeconds: number;
  readonly visibilitySeconds: number;
}

export interface VisibilityChange {
  readonly receipt: string;
  readonly seconds: number;
}

const ALL: MessageSystemAttributeName[] = ['All'];
/** The `Date` header has whole seconds, and servers cache it. */
const DATE_LAG_MS = 2000;
const STALE_RECEIPT =
  /ReceiptHandleIsInvalid|MessageNotInflight|receipt handle has expired|not available for visibility/i;

/** The calls of one queue. Those that take a list take at most 10, and return a result for each. */
export class SqsQueue {
  readonly name: string;
  readonly fifo: boolean;
  readonly #connection: Connection;
  readonly #locate: ((signal: AbortSignal) => Promise<string>) | undefined;
  readonly #changes = new RecentChanges();
  // A URL follows from the name, so it outlives a queue that is deleted and made again.
  #url: string | undefined;

  /** `locate` finds the URL of a name that may be in another account than the caller's. */
  constructor(connection: Connection, nameOrUrl: string, locate?: (signal: AbortSignal) => Promise<string>) {
    this.#locate = locate;
    this.name = nameOf(nameOrUrl);
    this.fifo = isFifo(nameOrUrl);
    this.#connection = connection;
    this.#url = isUrl(nameOrUrl) ? nameOrUrl : undefined;
  }

  async url(signal: AbortSignal): Promise<string | undefined> {
    const { name } = this;
    this.#url ??= await this.#locate?.(signal);
    this.#url ??= (await this.#connection.call(name, new GetQueueUrlCommand({ QueueName: name }), signal)).QueueUrl;
    return this.#url;
  }

  async create(Attributes: Attributes, tags: Record<string, string>, signal: AbortSignal): Promise<void> {
    await this.#connection.call(this.name, new CreateQueueCommand({ QueueName: this.name, Attributes, tags }), signal);
  }

  /** With the changes that this object has just made, whether or not SQS shows them yet. */
  async attributes(signal: AbortSignal): Promise<Attributes> {
    const shown = await this.#shownAttributes(signal);
    return { ...shown, ...this.#changes.missingFrom(shown) };
  }

  /** Whether other processes can see this object's changes too. */
  async showsChanges(signal: AbortSignal): Promise<boolean> {
    return Object.keys(this.#changes.missingFrom(await this.#shownAttributes(signal))).length === 0;
  }

  async #shownAttributes(signal: AbortSignal): Promise<Attributes> {
    const command = new GetQueueAttributesCommand({ QueueUrl: await this.url(signal), AttributeNames: ['All'] });
    return (await this.#connection.call(this.name, command, signal)).Attributes ?? {};
  }

  /** The attributes, and SQS's time from the `Date` header. The local clock is finer, so it is used where the two agree. */
  async snapshot(signal: AbortSignal): Promise<{ attributes: Attributes; at: number }> {
    const command = new GetQueueAttributesCommand({ QueueUrl: await this.url(signal), AttributeNames: ['All'] });
    let dated = Number.NaN;
    onDateHeader(command, (date = '') => {
      dated = Date.parse(date);
    });
    const { Attributes = {} } = await this.#connection.call(this.name, command, signal, false);
    const at = Number.isNaN(dated) ? Date.now() : Math.min(Math.max(Date.now(), dated), dated + DATE_LAG_MS);
    return { attributes: Attributes, at };
  }

  async setAttributes(before: Attributes, Attributes: Attributes, signal: AbortSignal): Promise<void> {
    const command = new SetQueueAttributesCommand({ QueueUrl: await this.url(signal), Attributes });
    await this.#connection.call(this.name, command, signal);
    this.#changes.add(before, Attributes);
  }

  async tags(signal: AbortSignal): Promise<Record<string, string>> {
    const command = new ListQueueTagsCommand({ QueueUrl: await this.url(signal) });
    return (await this.#connection.call(this.name, command, signal)).Tags ?? {};
  }

  async tag(Tags: Record<string, string>, signal: AbortSignal): Promise<void> {
    await this.#connection.call(this.name, new TagQueueCommand({ QueueUrl: await this.url(signal), Tags }), signal);
  }

  async receive(poll: Poll, signal: AbortSignal): Promise<Message[]> {
    const command = new ReceiveMessageCommand({
      QueueUrl: await this.url(signal),
      MaxNumberOfMessages: poll.max,
      WaitTimeSeconds: poll.waitSeconds,
      VisibilityTimeout: poll.visibilitySeconds,
      MessageSystemAttributeNames: ALL,
      MessageAttributeNames: ALL,
    });
    return (await this.#connection.call(this.name, command, signal)).Messages ?? [];
  }

  async send(entries: readonly Entry[], signal: AbortSignal): Promise<Result[]> {
    const Entries = entries.map((entry, index) => ({ Id: String(index), ...entry }));
    const command = new SendMessageBatchCommand({ QueueUrl: await this.url(signal), Entries });
    return this.#results(entries, await this.#connection.call(this.name, command, signal));
  }

  async delete(receipts: readonly string[], signal: AbortSignal): Promise<Result[]> {
    const Entries = receipts.map((ReceiptHandle, index) => ({ Id: String(index), ReceiptHandle }));
    const command = new DeleteMessageBatchCommand({ QueueUrl: await this.url(signal), Entries });
    return this.#results(receipts, await this.#connection.call(this.name, command, signal));
  }

  async changeVisibility(changes: readonly VisibilityChange[], signal: AbortSignal): Promise<Result[]> {
    const Entries = changes.map(({ receipt, seconds }, index) => ({
      Id: String(index),
      ReceiptHandle: receipt,
      VisibilityTimeout: seconds,
    }));
    const command = new ChangeMessageVisibilityBatchCommand({ QueueUrl: await this.url(signal), Entries });
    return this.#results(changes, await this.#connection.call(this.name, command, signal));
  }

  /** HTTP 200 can carry failures, and only an entry that is listed as successful counts as done. */
  #results(items: readonly unknown[], output: BatchOutput): Result[] {
    if (output.Successful?.length === items.length) return allEnd(items, DONE);
    return items.map((_, index) => {
      const isThis = (entry: { Id: string | undefined }): boolean => entry.Id === String(index);
      return output.Successful?.some(isThis) ? DONE : this.#failure(output.Failed?.find(isThis));
    });
  }

  #failure(entry: BatchResultErrorEntry | undefined): Result {
    const { Code: name = 'Unanswered', Message: message = name, SenderFault } = entry ?? {};
    if (STALE_RECEIPT.test(`${name} ${message}`)) return LOST;
    const error = classify({ name, message }, this.#connection.server, this.name);
    if (!SenderFault || error.code !== 'BROKER_ERROR' || /Throttl/.test(name)) return resultOf(error);
    return resultOf(new RedeliverError('INVALID_MESSAGE', error.message, { cause: error.cause }));
  }
}

interface BatchOutput {
  readonly Successful: readonly { Id: string | undefined }[] | undefined;
  readonly Failed: readonly BatchResultErrorEntry[] | undefined;
}
