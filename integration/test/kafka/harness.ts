import assert from 'node:assert/strict';
import { connect } from 'node:net';
import type { Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import kafkajs, { type IHeaders } from 'kafkajs';
import { Bare, hostsOf } from './bare.ts';

const topic = ({ source, group }: Subscription, suffix: string): string => `${source}.${group}.${suffix}`;
const asText = (headers: IHeaders = {}) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));

export async function harness(address: string): Promise<Harness> {
  // Two, so that two consumers both get work.
  const url = `${address}?partitions=2`;
  const bare = await Bare.connect(url);
  return {
    name: 'kafka',
    connect: () => kafka(url),
    network: {
      url,
      port: Number(hostsOf(url)[0]?.split(':')[1]),
      connectVia: (port) => kafka({ url, socketFactory: ({ onConnect }) => connect(port, '127.0.0.1', onConnect) }),
      withSecret: (password, port) => [
        kafka(`kafka://user:${encodeURIComponent(password)}@127.0.0.1:${port}`),
        kafka({ brokers: [`127.0.0.1:${port}`], sasl: { mechanism: 'scram-sha-512', username: 'user', password } }),
      ],
    },
    sourceName: (base) => base,
    fanOut: true,
    shortestLeaseMs: 2000,
    // The default max.message.bytes, less the 61 bytes of a batch and the 11 of a record.
    largestBodyBytes: 1_048_588 - 72,
    bare: {
      publish: ({ source }, messages) =>
        bare.send(
          source,
          messages.map(({ body, key, headers }) => ({ value: Buffer.from(body), key, headers })),
        ),
      async deadLetters(subscription) {
        const letters = await bare.read(topic(subscription, 'dlt'));
        return letters.map(({ value, key, headers }) => ({
          body: value ?? Buffer.alloc(0),
          key: key?.toString(),
          headers: asText(headers),
        }));
      },
      unsettled: (subscription) =>
        bare.lag(
          subscription.group,
          (name) => name === subscription.source || name.startsWith(topic(subscription, 'retry')),
        ),
      async breakDeadLetters(subscription) {
        const name = topic(subscription, 'dlt');
        await bare.delete(name);
        return () => bare.create(name);
      },
      async copyBack(subscription) {
        const letters = await bare.read(topic(subscription, 'dlt'));
        await bare.send(
          subscription.source,
          letters.map(({ key, value, headers }) => ({ key, value, headers })),
        );
      },
      async publishAwkward(subscription) {
        const key = Buffer.from([0xff, 0x00, 0xfe]);
        const value = Buffer.from([0xc3, 0x28, 0x00]);
        const timestamp = String(Date.now() - 86_400_000);
        const headers = {
          binary: Buffer.from([0x80, 0x00]),
          empty: Buffer.alloc(0),
          repeated: [Buffer.from('one'), Buffer.from([0xff]), Buffer.from('one')],
          'näme\n': Buffer.from('välue'),
        };
        const messages = [{ key, value, headers, timestamp }];
        await bare.producer.send({ topic: subscription.source, messages, compression: kafkajs.CompressionTypes.GZIP });
        return async () => {
          const letter = (await bare.read(topic(subscription, 'dlt'))).at(-1);
          const { redeliver, ...kept } = letter?.headers ?? {};
          assert.deepEqual({ key: letter?.key, value: letter?.value, headers: kept }, { key, value, headers });
          assert.ok(
            String(redeliver).includes(timestamp),
            `The envelope ${redeliver} lacks the timestamp ${timestamp}.`,
          );
        };
      },
    },
    close: () => bare.close(),
  };
}
