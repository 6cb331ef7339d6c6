import { randomBytes } from 'node:crypto';
import { connect } from 'node:net';
import {
  type Broker,
  type ConsumeOptions,
  consume,
  fixed,
  type Message,
  type RedeliverError,
  type Subscription,
} from '@redeliver/core';
import { type KafkaOptions, kafka } from '@redeliver/kafka';
import { until } from '../fixture.ts';

export function unique(choices: Partial<Subscription> = {}): Subscription {
  const id = randomBytes(5).toString('hex');
  const policy = { attempts: 2, backoff: fixed(50), maxDelay: '500ms', otherwise: 'retry' } as const;
  return { source: `own-${id}`, group: `g-${id}`, policy, ...choices };
}

export const topicOf = ({ source, group }: Subscription, suffix: string) => `${source}.${group}.${suffix}`;

export const values = (texts: string[]) => texts.map((value) => ({ value }));
export const bodies = (texts: string[]) => texts.map((body) => ({ body }));

/** A broker object whose connections all go to this loopback port, as to a proxy. */
export const via = (url: string, port: number) =>
  kafka({ url, socketFactory: ({ onConnect }) => connect(port, '127.0.0.1', onConnect) });

interface Tap {
  /** Instead of the broker's. */
  port?: number;
  request?(bytes: Buffer): unknown;
  answer?(bytes: Buffer): unknown;
}

/** A broker object that lets a test see and change, in place, each request and each piece of an answer. */
export const tapped = (url: string, tap: Tap, options: KafkaOptions = {}) =>
  kafka({
    url,
    ...options,
    socketFactory({ host, port, onConnect }) {
      const socket = connect(tap.port ?? port, host, onConnect).on('data', (bytes) => tap.answer?.(bytes));
      const write = socket.write.bind(socket);
      socket.write = (bytes: Buffer) => {
        tap.request?.(bytes);
        return write(bytes);
      };
      return socket;
    },
  });

/** A consumer that records every run, and fails the messages whose text starts with "bad". */
export async function watch(broker: Broker, subscription: Subscription, options: Partial<ConsumeOptions> = {}) {
  const messages: Message[] = [];
  const errors: RedeliverError[] = [];
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 10,
    ...options,
    async handle(message, context) {
      messages.push(message);
      await options.handle?.(message, context);
      if (message.text().startsWith('bad')) throw new Error('no good');
    },
  } as ConsumeOptions);
  consumer.on('error', (error) => errors.push(error));
  const texts = () => messages.map((message) => message.text());
  const stopAfter = async (runs: number) => {
    await until(() => messages.length >= runs);
    await consumer.stop();
    return texts();
  };
  return { consumer, messages, errors, texts, stopAfter };
}
