import { type ChannelModel, type ConfirmChannel, connect, type Message, type Options } from 'amqplib';

export interface Sent extends Options.Publish {
  readonly body: string | Uint8Array;
  readonly routingKey?: string;
}

export const firstNode = (url: string) => url.replace(/,[^/?]*/, '');

/** RabbitMQ through amqplib alone. */
export class BareRabbit {
  readonly #model: ChannelModel;

  private constructor(model: ChannelModel) {
    this.#model = model.on('error', () => {});
  }

  static async connect(url: string): Promise<BareRabbit> {
    // Any node of a cluster shows all of its queues.
    return new BareRabbit(await connect(firstNode(url), { noDelay: true }));
  }

  async channel(): Promise<ConfirmChannel> {
    return (await this.#model.createConfirmChannel()).on('error', () => {});
  }

  async on<T>(use: (channel: ConfirmChannel) => Promise<T>): Promise<T> {
    const channel = await this.channel();
    try {
      return await use(channel);
    } finally {
      await channel.close().catch(() => {});
    }
  }

  send(exchange: string, messages: readonly Sent[]): Promise<void> {
    return this.on((channel) => {
      for (const { body, routingKey = '', ...options } of messages) {
        channel.publish(exchange, routingKey, Buffer.from(body), { persistent: true, ...options });
      }
      return channel.waitForConfirms();
    });
  }

  /** How many messages are ready, if the queue exists. */
  ready(queue: string): Promise<number | undefined> {
    return this.on((channel) => channel.checkQueue(queue)).then(
      ({ messageCount }) => messageCount,
      (error) => (error.code === 404 ? undefined : Promise.reject(error)),
    );
  }

  /** Every message that is ready. Closing the channel puts them back. */
  peek(queue: string): Promise<Message[]> {
    return this.on(async (channel) => {
      const messages: Message[] = [];
      await channel.prefetch(65_535);
      const { messageCount } = await channel.checkQueue(queue);
      await channel.consume(queue, (message) => message && messages.push(message));
      // Another reader may have been quicker.
      for (let empty = 0; messages.length < messageCount && empty < 200; ) {
        if ((await channel.checkQueue(queue)).messageCount === 0) empty++;
      }
      return messages;
    });
  }

  close(): Promise<void> {
    return this.#model.close().catch(() => {});
  }
}
