import { AMQPClient } from '@cloudamqp/amqp-client';
import { type ConsumeMessage, connect, type Options } from 'amqplib';
import { Connection } from 'rabbitmq-client';
import rascal from 'rascal';
import { Slots } from '../by-hand.ts';
import { type Contender, redeliver, type Suite, type Target } from '../contender.ts';
import { CONCURRENCY } from '../workloads.ts';

const PREFETCH = 1000;
const DURABLY = { persistent: true, mandatory: true };

/** All are quorum queues, and `wait` expires into `retry` at least once. */
function queuesOf({ source, group }: Target) {
  const main = `redeliver:${source}:${group}`;
  return { consumed: [main, `${main}:retry`], wait: `${main}:wait:1s` };
}

function rascalFor(target: Target, consumed: string[]): Promise<rascal.BrokerAsPromised> {
  const { wait } = queuesOf(target);
  const existing = (names: string[]) => Object.fromEntries(names.map((name) => [name, { assert: false }]));
  const vhost = {
    connection: { url: target.url, socketOptions: { noDelay: true } },
    publicationChannelPools: { confirmPool: { min: 5, max: 5, autostart: true } },
    exchanges: existing([target.source]),
    queues: existing([wait, ...consumed]),
    publications: { source: { exchange: target.source }, wait: { queue: wait } },
    // Rascal's prefetch is its concurrency.
    subscriptions: Object.fromEntries(consumed.map((queue, index) => [index, { queue, prefetch: CONCURRENCY }])),
  };
  return rascal.BrokerAsPromised.create(rascal.withDefaultConfig({ vhosts: { '/': vhost } } as rascal.BrokerConfig));
}

const rascalPeer: Contender = {
  name: 'rascal',
  role: 'peer',
  sizes: { publish: 3000, noop: 10_000, fail10: 6000, fail100: 1500 },
  async consume(job) {
    const { consumed } = queuesOf(job);
    const broker = await rascalFor(job, consumed);
    for (const index of consumed.keys()) {
      const subscription = await broker.subscribe(`${index}`, { closeTimeout: 200 } as rascal.SubscriptionConfig);
      subscription.on('message', async (message, _content, ackOrNack) => {
        try {
          await job.handle(message.content.toString());
          ackOrNack();
        } catch (error) {
          ackOrNack(error as Error, [{ strategy: 'forward', publication: 'wait', attempts: 4 }, { strategy: 'nack' }]);
        }
      });
    }
    return () => broker.shutdown();
  },
  async publisher(target) {
    const broker = await rascalFor(target, []);
    const send = async (body: string): Promise<unknown> => {
      const publication = await broker.publish('source', body);
      return new Promise((resolve, reject) => publication.on('success', resolve).on('error', reject));
    };
    return { send: (bodies) => Promise.all(bodies.map(send)), stop: () => broker.shutdown() };
  },
};

/** It has no retry of its own, so the handler publishes the copy. */
const rabbitmqClient: Contender = {
  name: 'rabbitmq-client',
  role: 'peer',
  sizes: { noop: 30_000, fail10: 20_000 },
  async consume(job) {
    const { consumed, wait } = queuesOf(job);
    const connection = new Connection({ url: job.url, noDelay: true });
    const publisher = connection.createPublisher({ confirm: true });
    const options = { queueOptions: { passive: true }, concurrency: CONCURRENCY, qos: { prefetchCount: PREFETCH } };
    const consumers = consumed.map((queue) =>
      connection.createConsumer({ queue, ...options }, async ({ body }) => {
        try {
          await job.handle(body.toString());
        } catch (error) {
          const headers = { attempt: 1, error: (error as Error).message };
          await publisher.send({ routingKey: wait, durable: true, mandatory: true, headers }, body);
        }
      }),
    );
    return async () => {
      await Promise.all([...consumers, publisher].map((each) => each.close()));
      await connection.close();
    };
  },
  async publisher({ url, source }) {
    const connection = new Connection({ url, noDelay: true });
    const publisher = connection.createPublisher({ confirm: true });
    const envelope = { exchange: source, durable: true, mandatory: true };
    return {
      send: (bodies) => Promise.all(bodies.map((body) => publisher.send(envelope, body))),
      stop: () => publisher.close().then(() => connection.close()),
    };
  },
};

/** A bare client, with no retries and no limit on concurrency of its own. */
const cloudamqp: Contender = {
  name: '@cloudamqp/amqp-client',
  role: 'peer',
  sizes: { noop: 30_000, fail10: 0, fail100: 0 },
  async consume(job) {
    const connection = await new AMQPClient(job.url).connect();
    const channel = await connection.channel();
    const slots = new Slots(job);
    await channel.basicQos(PREFETCH);
    for (const queue of queuesOf(job).consumed) {
      await channel.basicConsume(queue, { noAck: false }, (message) =>
        slots.run(message.bodyToString() as string, () => void message.ack()),
      );
    }
    return () => channel.close().then(() => connection.close());
  },
  async publisher({ url, source }) {
    const connection = await new AMQPClient(url).connect();
    const channel = await connection.channel();
    await channel.confirmSelect();
    const send = (body: string) => channel.basicPublish(source, '', body, { deliveryMode: 2 }, DURABLY.mandatory);
    return { send: (bodies) => Promise.all(bodies.map(send)), stop: () => connection.close() };
  },
};

const handTuned: Contender = {
  name: 'hand-tuned',
  role: 'hand-tuned',
  async consume(job) {
    const { consumed, wait } = queuesOf(job);
    const connection = await connect(job.url, { noDelay: true });
    const [channel, copies] = [await connection.createChannel(), await connection.createConfirmChannel()];
    const slots = new Slots(job);

    // One ack covers all that are finished before the first that is not. The rest are acknowledged one by one.
    const open = new Set<number>();
    let finished: number[] = [];
    const ack = (deliveryTag: number, upTo: boolean) => channel.ack({ fields: { deliveryTag } } as never, upTo);
    const flush = (): void => {
      const [firstOpen = Number.POSITIVE_INFINITY] = open;
      const upTo = finished.reduce((most, tag) => (tag < firstOpen && tag > most ? tag : most), 0);
      if (upTo > 0) ack(upTo, true);
      for (const tag of finished) if (tag > firstOpen) ack(tag, false);
      finished = [];
    };
    const finish = (tag: number): void => {
      open.delete(tag);
      if (finished.push(tag) === 1) setImmediate(flush);
    };
    const take = (message: ConsumeMessage | null): void => {
      const { content, fields } = message as ConsumeMessage;
      open.add(fields.deliveryTag);
      slots.run(content, (error) => {
        if (!error) return finish(fields.deliveryTag);
        const options: Options.Publish = { ...DURABLY, headers: { attempt: 1, error: error.message } };
        copies.sendToQueue(wait, content, options, (refusal) => refusal || finish(fields.deliveryTag));
      });
    };
    await channel.prefetch(PREFETCH);
    for (const queue of consumed) await channel.consume(queue, take);
    return async () => {
      flush();
      await channel.close();
      await connection.close();
    };
  },
  async publisher({ url, source }) {
    const connection = await connect(url, { noDelay: true });
    const channel = await connection.createConfirmChannel();
    const send = (bodies: string[]) =>
      new Promise<void>((resolve, reject) => {
        let left = bodies.length;
        const confirmed = (error: unknown) => (error ? reject(error) : --left === 0 && resolve());
        for (const body of bodies) channel.publish(source, '', Buffer.from(body), DURABLY, confirmed);
      });
    return { send, stop: () => connection.close() };
  },
};

export const suite: Suite = {
  sizes: { publish: 30_000, noop: 60_000, variable: 5500, fail10: 30_000, fail100: 4000 },
  contenders: [redeliver('rabbitmq'), rascalPeer, rabbitmqClient, cloudamqp, handTuned],
};
