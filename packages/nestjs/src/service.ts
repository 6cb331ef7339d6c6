import { Logger, type OnApplicationBootstrap, type OnApplicationShutdown, type OnModuleDestroy } from '@nestjs/common';
import type { DiscoveryService } from '@nestjs/core';
import {
  type Broker,
  type Consumer,
  type ConsumerEvents,
  consume,
  type NewMessage,
  provision,
  publish,
  type Subscription,
} from '@redeliver/core';
import { beforeAnyDestroyHook, findConsumers } from './discovery.ts';
import type { RedeliverOptions } from './options.ts';

export interface StartedConsumer {
  readonly subscription: Subscription;
  readonly consumer: Consumer;
}

/** Publishes, and owns the application's consumers. */
export class RedeliverService implements OnApplicationBootstrap, OnModuleDestroy, OnApplicationShutdown {
  readonly broker: Broker;
  readonly #options: RedeliverOptions;
  readonly #discovery: DiscoveryService;
  readonly #logger = new Logger('Redeliver');
  readonly #started: StartedConsumer[] = [];
  readonly #listeners: ((started: StartedConsumer) => void)[] = [];
  #allStarted = false;
  #starting: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;

  constructor(options: RedeliverOptions, discovery: DiscoveryService) {
    this.broker = options.broker;
    this.#options = options;
    this.#discovery = discovery;
    this.on('error', ({ code, message }, { group }) => this.#logger.error(`${group}: ${code}: ${message}`));
    this.on('dead-letter', ({ id, failure }, { group }) =>
      this.#logger.warn(`${group}: message ${JSON.stringify(id)} is a dead letter (${failure.reason})`),
    );
  }

  /** One for each `@Consume`, once the application has started. */
  get consumers(): readonly StartedConsumer[] {
    return this.#started;
  }

  /** All consumers have started, and shutdown has not begun. */
  get running(): boolean {
    return this.#allStarted && !this.#stopping;
  }

  publish(source: string, messages: NewMessage | readonly NewMessage[], ...extra: never[]): Promise<void> {
    return publish(this.broker, source, messages, ...extra);
  }

  /** Listens to every consumer, also to those that have not started yet. */
  on<E extends keyof ConsumerEvents>(
    name: E,
    listener: (event: ConsumerEvents[E], subscription: Subscription) => unknown,
  ): this {
    const add = ({ consumer, subscription }: StartedConsumer): void => {
      consumer.on(name, (event) => listener(event, subscription));
    };
    for (const started of this.#started) add(started);
    this.#listeners.push(add);
    return this;
  }

  async onApplicationBootstrap(): Promise<void> {
    beforeAnyDestroyHook(this.#discovery, () => this.#stop());
    this.#starting = this.#start();
    // The application has failed to start, and Nest will not shut it down.
    await this.#starting.catch(async (error: unknown) => {
      await this.broker.close();
      throw error;
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.#stop();
  }

  /** Nest has closed its HTTP server by now, so no request still needs to publish. */
  onApplicationShutdown(): Promise<void> {
    return this.broker.close();
  }

  async #start(): Promise<void> {
    const { broker } = this;
    const subscriptions = await findConsumers(this.#discovery);
    // All come first, since one handler may publish to the source of another.
    if (this.#options.provision ?? broker.name === 'memory') {
      for (const subscription of subscriptions) await provision(broker, subscription);
    }
    await Promise.all(
      subscriptions.map(async (subscription) => {
        const started = { subscription, consumer: await consume(broker, subscription) };
        for (const add of this.#listeners) add(started);
        this.#started.push(started);
      }),
    );
    this.#allStarted = true;
  }

  #stop(): Promise<void> {
    const { drain } = this.#options;
    this.#stopping ??= Promise.allSettled([this.#starting]).then(async () => {
      await Promise.all(this.#started.map(({ consumer }) => consumer.stop({ drain })));
    });
    return this.#stopping;
  }
}
