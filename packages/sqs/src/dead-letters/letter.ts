import type { Message } from '@aws-sdk/client-sqs';
import type { ForeignFailure, StoredLetter } from '@redeliver/core/driver';
import { MAX_ATTRIBUTES, MAX_BYTES } from '../protocol/limits.ts';
import type { Entry } from '../protocol/queue.ts';
import { nameOf } from '../topology/names.ts';
import { attributeOf, ORIGIN_ATTRIBUTE, Received, sizeOf } from '../wire.ts';

/** A stored format: `1 <message id> <sent at> <source queue's ARN, or ->`. */
const ORIGIN = /^1 (\S+) (\d+) (\S+)$/;

/** A dead letter as it first arrived, however often it has been sent to the back of its queue since. */
export class Letter extends Received implements StoredLetter {
  readonly foreign: ForeignFailure | undefined;
  readonly retainedSince: number;
  /** As it is stored now. */
  readonly message: Message;
  readonly #sourceArn: string;

  /** `movedFrom` describes a letter that SQS itself moved here from the named queue. */
  constructor(message: Message, movedFrom: (queue: string) => ForeignFailure) {
    const { MessageId, Attributes, MessageAttributes } = message;
    const origin = ORIGIN.exec(MessageAttributes?.[ORIGIN_ATTRIBUTE]?.StringValue ?? '') ?? [];
    const [, id = MessageId, sentAt = Attributes?.SentTimestamp, arn = Attributes?.DeadLetterQueueSourceArn] = origin;
    super({ ...message, MessageId: id, Attributes: { ...Attributes, SentTimestamp: sentAt } });
    this.message = message;
    this.retainedSince = Number(Attributes?.SentTimestamp);
    this.#sourceArn = arn ?? '-';
    this.foreign = this.#sourceArn === '-' ? undefined : movedFrom(nameOf(this.#sourceArn));
  }

  get group(): string | undefined {
    return this.message.Attributes?.MessageGroupId;
  }

  /** The same message again, with its origin if there is room for that. */
  copy(): Entry {
    const { Body, Attributes, MessageAttributes } = this.message;
    const trace = Attributes?.AWSTraceHeader;
    const plain: Entry = {
      MessageBody: Body,
      MessageAttributes,
      MessageSystemAttributes: trace ? { AWSTraceHeader: attributeOf(trace) } : undefined,
      MessageGroupId: this.group,
    };
    const origin = attributeOf(`1 ${this.id} ${this.storedAt} ${this.#sourceArn}`);
    const full = { ...plain, MessageAttributes: { ...MessageAttributes, [ORIGIN_ATTRIBUTE]: origin } };
    return Object.keys(full.MessageAttributes).length <= MAX_ATTRIBUTES && sizeOf(full) <= MAX_BYTES ? full : plain;
  }
}
