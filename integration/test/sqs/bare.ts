import { type Message, type SendMessageBatchRequestEntry, SQS } from '@aws-sdk/client-sqs';

export const endpointOf = (url: string): string => new URL(url).searchParams.get('endpoint') as string;

export const CREDENTIALS = { accessKeyId: 'test', secretAccessKey: 'test' };

/** The AWS SDK alone, on queues by name. On AWS, only a poll with `waitSeconds` is sure to find what is there. */
export function bareSqs(url: string, waitSeconds = 0) {
  const client = new SQS({ region: 'us-east-1', endpoint: endpointOf(url), credentials: CREDENTIALS });
  const urlOf = async (QueueName: string) => (await client.getQueueUrl({ QueueName })).QueueUrl;
  const attributes = async (name: string) =>
    (await client.getQueueAttributes({ QueueUrl: await urlOf(name), AttributeNames: ['All'] })).Attributes ?? {};

  async function receive(name: string, seconds = 30, wait = waitSeconds): Promise<Message[]> {
    const { Messages = [] } = await client.receiveMessage({
      QueueUrl: await urlOf(name),
      MaxNumberOfMessages: 10,
      VisibilityTimeout: seconds,
      WaitTimeSeconds: wait,
      MessageSystemAttributeNames: ['All'],
      MessageAttributeNames: ['All'],
    });
    return Messages;
  }

  async function send(name: string, entries: readonly Entry[]): Promise<void> {
    const QueueUrl = await urlOf(name);
    for (let from = 0; from < entries.length; from += 10) {
      const Entries = entries.slice(from, from + 10).map((entry, index) => ({
        Id: String(index),
        MessageDeduplicationId: name.endsWith('.fifo') ? crypto.randomUUID() : undefined,
        ...entry,
      }));
      const { Failed } = await client.sendMessageBatch({ QueueUrl, Entries });
      if (Failed?.length) throw new Error(JSON.stringify(Failed));
    }
  }

  return {
    client,
    urlOf,
    attributes,
    receive,
    send,

    async depth(name: string): Promise<number> {
      const counts = Object.entries(await attributes(name)).filter(([key]) => key.startsWith('ApproximateNumberOf'));
      return counts.reduce((sum, [, count]) => sum + Number(count), 0);
    },

    /** Leaves them in place. Of a FIFO group it sees the first ten. */
    async peek(name: string): Promise<Message[]> {
      const pages: Message[][] = [];
      // Hidden for long enough that a slow reading sees none twice.
      for (let page = await receive(name, 600); page.length > 0; page = await receive(name, 600)) pages.push(page);
      for (const page of pages) {
        const Entries = page.map(({ ReceiptHandle }, id) => ({ Id: String(id), ReceiptHandle, VisibilityTimeout: 0 }));
        await client.changeMessageVisibilityBatch({ QueueUrl: await urlOf(name), Entries });
      }
      return pages.flat().sort((a, b) => Number(a.Attributes?.SentTimestamp) - Number(b.Attributes?.SentTimestamp));
    },

    /** Removes them. */
    async drain(name: string): Promise<Message[]> {
      const all: Message[] = [];
      for (let page = await receive(name); page.length > 0; page = await receive(name)) {
        const Entries = page.map(({ ReceiptHandle }, id) => ({ Id: String(id), ReceiptHandle }));
        await client.deleteMessageBatch({ QueueUrl: await urlOf(name), Entries });
        all.push(...page);
      }
      return all;
    },
  };
}

export type Entry = Omit<SendMessageBatchRequestEntry, 'Id'>;
