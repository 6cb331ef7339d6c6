import type { LambdaHandler, SqsEvent } from '@redeliver/sqs';
import { bare } from './fixture.ts';

export async function eventFrom(queue: string): Promise<SqsEvent> {
  const Records = (await bare.receive(queue, 600, 1)).map((message) => ({
    messageId: message.MessageId as string,
    receiptHandle: message.ReceiptHandle as string,
    body: message.Body as string,
    attributes: message.Attributes ?? {},
    messageAttributes: Object.fromEntries(
      Object.entries(message.MessageAttributes ?? {}).map(([name, { DataType = '', StringValue, BinaryValue }]) => [
        name,
        {
          dataType: DataType,
          stringValue: StringValue,
          binaryValue: BinaryValue && Buffer.from(BinaryValue).toString('base64'),
        },
      ]),
    ),
    eventSourceARN: `arn:aws:sqs:us-east-1:000000000000:${queue}`,
  }));
  return { Records };
}

/** Does what an event source mapping does, until the queue is empty. Resolves to the errors that invocations threw. */
export async function runMapping(
  queue: string,
  handler: LambdaHandler,
  reportBatchItemFailures: boolean,
  timeoutMs = 60_000,
) {
  const errors: string[] = [];
  while ((await bare.depth(queue)) > 0) {
    const event = await eventFrom(queue);
    if (event.Records.length === 0) continue;
    const endsAt = Date.now() + timeoutMs;
    const result = await handler(event, { getRemainingTimeInMillis: () => endsAt - Date.now() }).catch((error) => {
      if (error.code !== 'BATCH_INCOMPLETE') throw error;
      errors.push(error.code);
    });
    const kept = reportBatchItemFailures ? (result?.batchItemFailures.map((each) => each.itemIdentifier) ?? []) : [];
    const done = result ? event.Records.filter((record) => !kept.includes(record.messageId)) : [];
    const Entries = done.map((record, id) => ({ Id: String(id), ReceiptHandle: record.receiptHandle }));
    if (Entries.length > 0) await bare.client.deleteMessageBatch({ QueueUrl: await bare.urlOf(queue), Entries });
  }
  return errors;
}
