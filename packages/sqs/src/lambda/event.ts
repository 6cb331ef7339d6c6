import type { Message, MessageAttributeValue } from '@aws-sdk/client-sqs';
import { RedeliverError } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';
import { SqsDelivery } from '../consume/settler.ts';
import { nameOf } from '../topology/names.ts';

/** The parts of Lambda's `SQSRecord` that are read. */
export interface SqsRecord {
  readonly messageId: string;
  readonly receiptHandle: string;
  readonly body: string;
  readonly attributes: object;
  readonly messageAttributes?: Readonly<Record<string, RecordAttribute>>;
  readonly eventSourceARN: string;
}

interface RecordAttribute {
  readonly dataType: string;
  readonly stringValue?: string | null | undefined;
  /** Base64. */
  readonly binaryValue?: string | null | undefined;
}

export interface SqsEvent {
  readonly Records: readonly SqsRecord[];
}

/** Lambda may have gathered a batch for this long before it called. */
const BATCH_WINDOW_MS = 300_000;

export function deliveriesOf(event: SqsEvent, queue: string): SqsDelivery[] {
  const isRecord = (record: SqsRecord | undefined): boolean =>
    [record?.messageId, record?.receiptHandle, record?.body, record?.eventSourceARN].every(
      (each) => typeof each === 'string',
    );
  if (!Array.isArray(event?.Records) || !event.Records.every(isRecord)) {
    invalid('The event', 'from an SQS event source mapping, with Records', event, 'INVALID_MESSAGE');
  }
  return event.Records.map((record) => {
    const from = nameOf(record.eventSourceARN);
    if (from === queue) return new SqsDelivery(messageOf(record), performance.now() - BATCH_WINDOW_MS, record);
    const problem = `The event comes from queue "${from}", but this handler is for "${queue}".`;
    throw new RedeliverError('TOPOLOGY_DIFFERS', `${problem} Change its source, or the event source mapping.`);
  });
}

function messageOf(record: SqsRecord): Message {
  const attributes = Object.entries(record.messageAttributes ?? {}).map(([name, each]) => [name, attributeOf(each)]);
  return {
    MessageId: record.messageId,
    ReceiptHandle: record.receiptHandle,
    Body: record.body,
    Attributes: record.attributes,
    MessageAttributes: Object.fromEntries(attributes),
  };
}

function attributeOf({ dataType: DataType, stringValue, binaryValue }: RecordAttribute): MessageAttributeValue {
  return binaryValue
    ? { DataType, BinaryValue: Buffer.from(binaryValue, 'base64') }
    : { DataType, StringValue: stringValue ?? '' };
}
