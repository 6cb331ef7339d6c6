import type { Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { pulsar } from '@redeliver/pulsar';
import type { Message } from 'pulsar-client';
import { expect } from 'vitest';
import { BarePulsar, DLQ_SUBSCRIPTION } from './bare.ts';
import { dlqOf, retryOf } from './fixture.ts';

const AWKWARD = {
  partitionKey: 'clé/ключ',
  orderingKey: 'order 7',
  eventTimestamp: 1_234_567_890_123,
  properties: {
    ...Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`h${index}`, `v${index}`])),
    0: 'named by a number',
    empty: '',
    map: 'a method of Array',
    'naïve name': 'two\nlines ☃',
  },
};

function fieldsOf(message: Message) {
  return {
    data: message.getData(),
    properties: { ...message.getProperties() },
    partitionKey: message.getPartitionKey() || undefined,
    orderingKey: message.getOrderingKey() || undefined,
    eventTimestamp: message.getEventTimestamp() || undefined,
  };
}

export function harness(url: string): Harness {
  const bare = new BarePulsar(url);
  const port = Number(/:(\d+)/.exec(url)?.[1]);
  const deadLetters = async (subscription: Subscription) => (await bare.deadLetters(dlqOf(subscription))).map(fieldsOf);
  return {
    name: 'pulsar',
    connect: () => pulsar(url),
    network: {
      url,
      port,
      // A standalone broker has clients stay on the address that they used for the lookup.
      connectVia: (via) => pulsar({ url: `pulsar://127.0.0.1:${via}`, admin: bare.adminUrl }),
      withSecret(token, via) {
        const admin = via === port ? bare.adminUrl : `http://127.0.0.1:${via}`;
        return [
          pulsar(`pulsar://127.0.0.1:${via}?admin=${admin}&token=${token}`),
          pulsar(`pulsar://user:${token}@127.0.0.1:${via}?admin=${admin}`),
          pulsar({ url: `pulsar://127.0.0.1:${via}`, admin, token }),
        ];
      },
    },
    sourceName: (base) => base,
    fanOut: true,
    shortestLeaseMs: 1000,
    // The limit of 5 MiB includes the producer's name and the message's other metadata.
    largestBodyBytes: 5 * 1024 * 1024 - 64,
    bare: {
      publish: ({ source, ordering }, messages) =>
        bare.send(
          source,
          messages.map(({ body, key, headers }) => ({
            data: Buffer.from(body),
            partitionKey: key,
            properties: headers,
          })),
          { batchingType: ordering === 'key' ? 'KeyBasedBatching' : 'DefaultBatching' },
        ),
      async deadLetters(subscription) {
        const letters = await deadLetters(subscription);
        return letters.map(({ data, partitionKey, properties }) => ({
          body: data,
          key: partitionKey,
          headers: properties,
        }));
      },
      async unsettled(subscription) {
        const { source, group } = subscription;
        return (await bare.backlog(source, group)) + (await bare.backlog(retryOf(subscription), group));
      },
      async breakDeadLetters(subscription) {
        const topic = dlqOf(subscription);
        await bare.admin('DELETE', `${topic}?force=true`);
        return async () => {
          await bare.admin('PUT', topic);
          await bare.admin('PUT', `${topic}/subscription/${DLQ_SUBSCRIPTION}`, { ledgerId: -1, entryId: -1 });
        };
      },
      copyBack: async (subscription) => bare.send(subscription.source, await deadLetters(subscription)),
      async publishAwkward(subscription) {
        const message = { data: Buffer.from('awkward'), ...AWKWARD };
        await bare.send(subscription.source, [message]);
        return async () => expect((await deadLetters(subscription)).at(-1)).toMatchObject(message);
      },
    },
    close: () => bare.close(),
  };
}
