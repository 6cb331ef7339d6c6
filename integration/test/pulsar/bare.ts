import { setTimeout as delay } from 'node:timers/promises';
import Pulsar from 'pulsar-client';

export const DLQ_SUBSCRIPTION = 'redeliver';

/** Pulsar through its own client and admin API. Topics are short names in public/default. */
export class BarePulsar {
  readonly client: Pulsar.Client;
  readonly adminUrl: string;

  constructor(url: string) {
    const [serviceUrl = '', query] = url.split('?');
    this.adminUrl = new URLSearchParams(query).get('admin') as string;
    this.client = new Pulsar.Client({ serviceUrl, logLevel: Pulsar.LogLevel.ERROR });
  }

  /** Resolves to `undefined` where there is nothing. */
  admin<T>(method: string, path: string, body?: unknown): Promise<T> {
    return this.api(method, `persistent/public/default/${path}`, body);
  }

  /** Any path of the admin API, on the first of its hosts. */
  async api<T>(method: string, path: string, body?: unknown): Promise<T> {
    const response = await fetch(`${this.adminUrl.split(',')[0]}/admin/v2/${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (response.ok) return text && JSON.parse(text);
    if (response.status === 404 || response.status === 409) return undefined as T;
    throw new Error(`${method} ${path}: ${response.status} ${text}`);
  }

  subscriptions(topic: string): Promise<string[] | undefined> {
    return this.admin('GET', `${topic}/subscriptions`);
  }

  /** In entries: a batch is one, and so is each chunk. */
  async backlog(topic: string, subscription: string): Promise<number> {
    type Stats = { subscriptions: Record<string, { msgBacklog: number }> } | undefined;
    const stats = await this.admin<Stats>('GET', `${topic}/stats?getPreciseBacklog=true`);
    return stats?.subscriptions[subscription]?.msgBacklog ?? 0;
  }

  /** Unless `config` says otherwise, small messages share one batch. */
  async send(
    topic: string,
    messages: Pulsar.ProducerMessage[],
    config?: Partial<Pulsar.ProducerConfig>,
  ): Promise<void> {
    const producer = await this.client.createProducer({
      topic,
      batchingEnabled: messages.length > 1,
      batchingMaxPublishDelayMs: 1000,
      maxPendingMessages: messages.length + 10,
      ...config,
    });
    try {
      const sent = Promise.all(messages.map((message) => producer.send(message)));
      await Promise.all([sent, producer.flush()]);
    } finally {
      await producer.close();
    }
  }

  /** What is unacknowledged in a dead-letter topic, whose messages are not batched. It stays so. */
  async deadLetters(topic: string): Promise<Pulsar.Message[]> {
    if ((await this.backlog(topic, DLQ_SUBSCRIPTION)) === 0) return [];
    const consumer = await this.#whenFree(topic);
    try {
      const messages = [];
      for (let left = await this.backlog(topic, DLQ_SUBSCRIPTION); left > 0; ) {
        const message = await consumer.receive();
        messages.push(message);
        left -= message.getMessageId().toString().split(';').length;
      }
      return messages;
    } finally {
      await consumer.close();
    }
  }

  async close(): Promise<void> {
    await this.client.close();
  }

  async #whenFree(topic: string): Promise<Pulsar.Consumer> {
    for (; ; await delay(20)) {
      try {
        return await this.client.subscribe({ topic, subscription: DLQ_SUBSCRIPTION, batchIndexAckEnabled: true });
      } catch (error) {
        if (!String(error).includes('ConsumerBusy')) throw error;
      }
    }
  }
}
