import { randomBytes } from 'node:crypto';
import { type Broker, type ConsumeOptions, consume, fixed, type Message, type Subscription } from '@redeliver/core';
import { until } from '../fixture.ts';

export function unique(choices: Partial<Subscription> = {}): Subscription {
  const id = randomBytes(5).toString('hex');
  const policy = { attempts: 2, backoff: fixed(50), maxDelay: '500ms', otherwise: 'retry' } as const;
  return { source: `own-${id}`, group: `g-${id}`, policy, ...choices };
}

export const topicOf = ({ source, group }: Subscription, suffix: string) => `${source}.${group}.${suffix}`;

/** A consumer that records every run, and fails the messages whose text starts with "bad". */
export async function watch(broker: Broker, subscription: Subscription, options: Partial<ConsumeOptions> = {}) {
  const messages: Message[] = [];
  const errors: Error[] = [];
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
