import { randomUUID } from 'node:crypto';
import { abortable, RedeliverError, sleep, systemClock } from '@redeliver/core/driver';
import { formatMs, Lazy, withDeadline } from '@redeliver/core/internal';
import type Pulsar from 'pulsar-client';
import { classify, isBusy } from './errors.ts';
import type { Settings } from './options.ts';
import { Admin } from './protocol/admin.ts';
import { handshake } from './protocol/handshake.ts';
import { describe } from './topology/names.ts';

/** A call that is still open keeps the process alive, so this also bounds an exit while the broker is silent. */
const OPERATION_TIMEOUT_SECONDS = 8;
const LOG_ERRORS_ONLY = 3;
const LOCK_PAUSE_MS = 20;

export type ConsumerConfig = Pulsar.ConsumerConfig & { topic: string };

/** The process-wide logger keeps a pointer into the first client, which must therefore never be collected. */
const pinned: Pulsar.Client[] = [];

async function loadClient(): Promise<typeof Pulsar> {
  try {
    return (await import('pulsar-client')).default;
  } catch (cause) {
    const message =
      'The pulsar-client package, or its native binary, could not be loaded. Install pulsar-client, and let its ' +
      'install script run: "npm rebuild pulsar-client", or "pnpm approve-builds".';
    throw new RedeliverError('UNSUPPORTED', message, { cause });
  }
}

/** The client, which is loaded and made on first use, and the admin API. */
export class Connection {
  readonly settings: Settings;
  readonly admin: Admin;
  /** Tells our own crash marks from those of a process that died. */
  readonly id = randomUUID();
  /** For error messages. */
  readonly name: string;
  /** Holding the client matters: one that is collected closes its consumers. */
  readonly #client = new Lazy(() => this.#connect());
  readonly #producers = new Map<string, Lazy<Pulsar.Producer>>();
  readonly #closed = new AbortController();

  constructor(settings: Settings) {
    this.settings = settings;
    this.admin = new Admin(settings);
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

  /** Takes a subscription for this consumer alone, as soon as no other has it. */
  async lock(config: ConsumerConfig, signal: AbortSignal, waitMs = Number.POSITIVE_INFINITY): Promise<Pulsar.Consumer> {
    const giveUpAt = Date.now() + waitMs;
    while (Date.now() < giveUpAt) {
      try {
        return await this.subscribe({ ...config, subscriptionType: 'Exclusive' }, signal);
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
      // A pause that grew would starve this process while another takes the lock again and again.
      await sleep(systemClock, LOCK_PAUSE_MS * (0.5 + Math.random()), signal);
      signal.throwIfAborted();
    }
    const message = `${describe(config)} has had another reader for ${formatMs(waitMs)}, and allows one at a time. Try again when that has finished.`;
    throw new RedeliverError('BROKER_ERROR', message);
  }

  /** A connected producer, shared by all callers with the same `key`. `prepare` runs before each new one is made. */
  async producer(
    key: string,
    prepare: (signal: AbortSignal) => Promise<Pulsar.ProducerConfig>,
    signal: AbortSignal,
  ): Promise<Pulsar.Producer> {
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
    this.#closed.abort(new RedeliverError('CLOSED', 'This pulsar broker is closed.'));
    this.admin.close();
    // Closing our own client closes its producers, and ends the calls that are waiting for a broker.
    const closing = this.settings.client
      ? [...this.#producers.values()].map((lazy) => lazy.close((producer) => producer.close()))
      : [this.#client.close((client) => client.close())];
    await abortable(Promise.allSettled(closing), signal);
  }

  async #connect(): Promise<Pulsar.Client> {
    const { client, serviceUrl, token, basic, config } = this.settings;
    if (client) return client;
    const { Client, AuthenticationBasic, AuthenticationToken } = await loadClient();
    await this.#inTime((signal) => handshake(this.settings, this.name, signal));
    const made = new Client({
      serviceUrl,
      authentication: token ? new AuthenticationToken({ token }) : basic && new AuthenticationBasic(basic),
      operationTimeoutSeconds: OPERATION_TIMEOUT_SECONDS,
      tlsValidateHostname: true,
      logLevel: LOG_ERRORS_ONLY,
      ...config,
    });
    if (pinned.length === 0) pinned.push(made);
    return made;
  }

  async #createProducer(prepare: (signal: AbortSignal) => Promise<Pulsar.ProducerConfig>): Promise<Pulsar.Producer> {
    const client = await this.#client.get(this.#closed.signal);
    const config = await this.#inTime(prepare);
    return client.createProducer(config).catch((error) => {
      throw classify(error, this.name, config.topic);
    });
  }

  #inTime<T>(call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return withDeadline(OPERATION_TIMEOUT_SECONDS * 1000, this.#closed.signal, call);
  }
}
