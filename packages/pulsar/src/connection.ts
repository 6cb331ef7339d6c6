import { randomUUID } from 'node:crypto';
import { abortable, sleep, systemClock } from '@redeliver/core/driver';
import { brokerClosed, Lazy, sharedController, withDeadline } from '@redeliver/core/internal';
import type Pulsar from 'pulsar-client';
import { classify, isBusy, isSchemaRefused } from './errors.ts';
import type { Settings } from './options.ts';
import { Admin } from './protocol/admin.ts';
import { loadClient, retainIfFirst } from './protocol/client-internals.ts';
import { handshake } from './protocol/handshake.ts';

/** A call that is still open keeps the process alive, so this also bounds an exit while the broker is silent. */
const OPERATION_TIMEOUT_SECONDS = 8;
const LOG_ERRORS_ONLY = 3;
const LOCK_PAUSE_MS = 20;

export type ConsumerConfig = Pulsar.ConsumerConfig & { topic: string };

/** Runs before each new producer is made. The first configuration whose schema the broker accepts is used. */
type PrepareProducer = (signal: AbortSignal) => Promise<Pulsar.ProducerConfig[]>;

/** The client, which is loaded and made on first use, and the admin API. */
export class Connection {
  readonly settings: Settings;
  readonly admin: Admin;
  /** Tells our own crash marks from those of a process that died. */
  readonly id = randomUUID();
  /** For error messages. */
  readonly name: string;
  /** The user's consumer settings for topics of our own. A schema there would have to match the topic's. */
  readonly copyConsumer: Settings['consumer'];
  /** Holding the client matters: one that is collected closes its consumers. */
  readonly #client = new Lazy(() => this.#connect());
  readonly #producers = new Map<string, Lazy<Pulsar.Producer>>();
  readonly #closed = sharedController();

  constructor(settings: Settings) {
    this.settings = settings;
    this.admin = new Admin(settings);
    this.copyConsumer = { ...settings.consumer, schema: undefined };
    this.name = settings.serviceUrl ? `Pulsar at ${settings.serviceUrl}` : 'Pulsar';
  }

  /** Proves that the service URL and its credentials work. The topic must exist, or this may create it. */
  async ping(topic: string, signal: AbortSignal): Promise<void> {
    const client = await this.#client.get(signal);
    await this.call(topic, client.getPartitionsForTopic(topic), signal);
  }

  async subscribe(config: ConsumerConfig, signal: AbortSignal): Promise<Pulsar.Consumer> {
    const client = await this.#client.get(signal);
    const subscribing = client.subscribe({
      subscriptionInitialPosition: 'Earliest',
      batchIndexAckEnabled: true,
      ...config,
    });
    try {
      return await this.call(config.topic, subscribing, signal);
    } catch (error) {
      // One that arrives after we gave up would hold messages for ever.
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
      // A pause that grew would starve this process while another takes the subscription again and again.
      await sleep(systemClock, LOCK_PAUSE_MS * (0.5 + Math.random()), signal);
      signal.throwIfAborted();
    }
  }

  /**
   * Closes a consumer and deletes its temporary subscription, which would otherwise keep the topic's messages stored.
   * One that a kill leaves behind goes after its next use. It never rejects.
   */
  async unsubscribe(consumer: Pulsar.Consumer, signal: AbortSignal): Promise<void> {
    await abortable(consumer.unsubscribe(), signal).catch(() => {});
    await abortable(consumer.close(), signal).catch(() => {});
  }

  /** A connected producer, shared by all callers with the same `key`. */
  async producer(key: string, prepare: PrepareProducer, signal: AbortSignal): Promise<Pulsar.Producer> {
    const lazy = this.#producers.get(key) ?? new Lazy(() => this.#createProducer(prepare));
    this.#producers.set(key, lazy);
    const producer = await lazy.get(signal);
    if (producer.isConnected()) return producer;
    // Left alone, it would queue messages in silence, and wait up to a minute between attempts to reconnect.
    if (this.#producers.get(key) === lazy) {
      this.#producers.delete(key);
      producer.close().catch(() => {});
    }
    return this.producer(key, prepare, signal);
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
    // Closing our own client closes its producers, and ends the calls that are waiting for a broker.
    const closing = this.settings.client
      ? [...this.#producers.values()].map((lazy) => lazy.close((producer) => producer.close()))
      : [this.#client.close((client) => client.close())];
    await abortable(Promise.allSettled(closing), signal);
  }

  async #connect(): Promise<Pulsar.Client> {
    const { client, serviceUrl, token, basic, config } = this.settings;
    const { Client, AuthenticationBasic, AuthenticationToken } = await loadClient();
    if (client) return client;
    await this.#inTime((signal) => handshake(this.settings, this.name, signal));
    const made = new Client({
      serviceUrl,
      authentication: token ? new AuthenticationToken({ token }) : basic && new AuthenticationBasic(basic),
      operationTimeoutSeconds: OPERATION_TIMEOUT_SECONDS,
      tlsValidateHostname: true,
      logLevel: LOG_ERRORS_ONLY,
      ...config,
    });
    retainIfFirst(made);
    return made;
  }

  async #createProducer(prepare: PrepareProducer): Promise<Pulsar.Producer> {
    const client = await this.#client.get(this.#closed.signal);
    const configs = await this.#inTime(prepare);
    for (;;) {
      const config = configs.shift() as Pulsar.ProducerConfig;
      try {
        return await client.createProducer(config);
      } catch (error) {
        if (configs.length === 0 || !isSchemaRefused(error)) throw classify(error, this.name, config.topic);
      }
    }
  }

  #inTime<T>(call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return withDeadline(OPERATION_TIMEOUT_SECONDS * 1000, this.#closed.signal, call);
  }
}
