import { randomUUID } from 'node:crypto';
import { abortable, sleep, systemClock } from '@redeliver/core/driver';
import { brokerClosed, sharedController } from '@redeliver/core/internal';
import type Pulsar from 'pulsar-client';
import { classify, isBusy, isSchemaRefused } from './errors.ts';
import type { Settings } from './options.ts';
import { Admin } from './protocol/admin.ts';
import { Clients } from './protocol/clients.ts';
import { Producers } from './protocol/producers.ts';
import { SendOrder } from './protocol/send-order.ts';

const LOCK_PAUSE_MS = 20;

export type ConsumerConfig = Pulsar.ConsumerConfig & { topic: string };

/** The client, which is loaded and made on first use, and the admin API. */
export class Connection {
  readonly settings: Settings;
  readonly admin: Admin;
  /** Tells our own crash markers from those of a process that died. */
  readonly id = randomUUID();
  /** For error messages. */
  readonly name: string;
  /** The user's consumer settings for retry and dead-letter topics. They omit the schema, which those topics may not have. */
  readonly copyConsumer: Settings['consumer'];
  readonly producers: Producers;
  readonly sendOrder = new SendOrder();
  readonly clients: Clients;
  readonly #closed = sharedController();

  constructor(settings: Settings) {
    this.settings = settings;
    this.admin = new Admin(settings);
    this.copyConsumer = { ...settings.consumer, schema: undefined };
    this.name = settings.client ? 'Pulsar' : `Pulsar at ${settings.scheme}://${settings.hosts.join(',')}`;
    this.clients = new Clients(settings, this.name, this.#closed.signal);
    this.producers = new Producers(this.admin, this.#closed.signal);
  }

  /** Proves that the service URL and its credentials work. The topic must exist, or this may create it. */
  async ping(topic: string, signal: AbortSignal): Promise<void> {
    const client = await this.clients.get(signal);
    await this.call(topic, client.getPartitionsForTopic(topic), signal);
  }

  /** A producer of the client's, with the first configuration whose schema the broker accepts. */
  async createProducer(configs: readonly Pulsar.ProducerConfig[]): Promise<Pulsar.Producer> {
    const [config, ...others] = configs as [Pulsar.ProducerConfig, ...Pulsar.ProducerConfig[]];
    const client = await this.clients.get(this.#closed.signal);
    return client.createProducer(config).catch((error) => {
      if (others.length > 0 && isSchemaRefused(error)) return this.createProducer(others);
      throw classify(error, this.name, config.topic);
    });
  }

  async subscribe(config: ConsumerConfig, signal: AbortSignal): Promise<Pulsar.Consumer> {
    const client = await this.clients.get(signal);
    const subscribing = client.subscribe({
      subscriptionInitialPosition: 'Earliest',
      batchIndexAckEnabled: true,
      ...config,
    });
    try {
      return await this.call(config.topic, subscribing, signal);
    } catch (error) {
      // A consumer that is created after we gave up would hold messages for ever.
      subscribing.then((late) => late.close()).catch(() => {});
      throw error;
    }
  }

  /** Takes a subscription for this consumer alone. `undefined` if another still has it after `waitMs`. */
  async tryExclusive(
    config: ConsumerConfig,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<Pulsar.Consumer | undefined> {
    const giveUpAt = performance.now() + waitMs;
    for (;;) {
      try {
        return await this.subscribe({ ...config, subscriptionType: 'Exclusive' }, signal);
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
      if (performance.now() >= giveUpAt) return undefined;
      // No backoff: a growing pause would starve this process while another takes the subscription again and again.
      await sleep(systemClock, LOCK_PAUSE_MS * (0.5 + Math.random()), signal);
      signal.throwIfAborted();
    }
  }

  /** Awaits a call of the client until `signal` aborts, and gives its error a code. */
  async call<T>(topic: string, pending: Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await abortable(pending, signal);
    } catch (error) {
      throw classify(error, this.name, topic);
    }
  }

  async close(signal: AbortSignal): Promise<void> {
    this.#closed.abort(brokerClosed('pulsar'));
    this.admin.close();
    await abortable(this.settings.client ? this.producers.close() : this.clients.close(), signal);
  }
}
