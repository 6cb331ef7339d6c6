import { randomBytes } from 'node:crypto';
import {
  type Broker,
  type ConsumeOptions,
  consume,
  definePolicy,
  fixed,
  type PolicyOptions,
  plan,
  type Resource,
  type Subscription,
} from '@redeliver/core';
import { rocketmq } from '@redeliver/rocketmq';

/** With a group of its own, since a group has one dead-letter topic and one delivery limit. */
export function unique(policy: PolicyOptions = {}, choices: Partial<Subscription> = {}): Subscription {
  const name = randomBytes(5).toString('hex');
  const defaults = { attempts: 2, backoff: fixed(100), jitter: 0, otherwise: 'retry' } as const;
  return {
    source: `topic-${name}`,
    group: `group-${name}`,
    policy: definePolicy({ ...defaults, ...policy }),
    ...choices,
  };
}

export function nameOf(subscription: Subscription, role: Resource['role']): string {
  return plan(rocketmq('rocketmq://localhost'), subscription).resources.find((each) => each.role === role)?.name ?? '';
}

/** Fails the messages whose text starts with "bad", and logs each run as "text attempt". */
export async function watch(broker: Broker, subscription: Subscription, options: Partial<ConsumeOptions> = {}) {
  const seen = { runs: [] as string[], dead: [] as string[], errors: [] as string[] };
  const handle: ConsumeOptions['handle'] = (message, { attempt }) => {
    seen.runs.push(`${message.text().slice(0, 20)} ${attempt}`);
    if (message.text().startsWith('bad')) throw new Error('no good');
  };
  const consumer = await consume(broker, { ...subscription, concurrency: 10, handle, ...options } as ConsumeOptions);
  consumer.on('dead-letter', ({ id }) => seen.dead.push(id));
  consumer.on('error', ({ message }) => seen.errors.push(message));
  return { consumer, ...seen };
}
