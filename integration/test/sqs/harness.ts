import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { MessageAttributeValue } from '@aws-sdk/client-sqs';
import type { Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { bareSqs, endpointOf } from './bare.ts';

const deadLettersOf = ({ source, names }: Subscription) => names?.deadLetters ?? source.replace(/(\.fifo)?$/, '-dlq$1');
const text = (StringValue: string): MessageAttributeValue => ({ DataType: 'String', StringValue });

const TRACE = 'Root=1-5759e988-bd862e3fe1be46a994272793;Sampled=1';
const TEN_ATTRIBUTES: Record<string, MessageAttributeValue> = {
  bytes: { DataType: 'Binary', BinaryValue: Uint8Array.of(0, 255, 10) },
  image: { DataType: 'Binary.gif', BinaryValue: Uint8Array.of(71, 73, 70) },
  whole: { DataType: 'Number', StringValue: '42' },
  huge: { DataType: 'Number.long', StringValue: '12345678901234567890123456789' },
  list: { DataType: 'String.Array', StringValue: '["a","b"]' },
  lines: text('one\r\ntwo\t'),
  'dotted.name': text('é😀'),
  eighth: text('8'),
  ninth: text('9'),
  tenth: text('the tenth attribute'),
};

interface Options {
  /** Where the bare client goes, if `url` is a proxy that distorts what the broker holds. */
  readonly bareUrl?: string;
  /** Of every queue's name. */
  readonly prefix?: string;
  /** Of the bare client's polls. */
  readonly waitSeconds?: number;
}

export function harness(
  url: string,
  { bareUrl = url, prefix = '', waitSeconds }: Options = {},
): Harness & { takeDeadLetters(subscription: Subscription): Promise<unknown[]> } {
  const bare = bareSqs(bareUrl, waitSeconds);
  const at = (port: number) => `http://127.0.0.1:${port}`;

  return {
    name: 'sqs',
    // A key of its own lets a proxy tell one client from another.
    connect: () => sqs({ url, credentials: { accessKeyId: `client-${randomUUID()}`, secretAccessKey: 'test' } }),
    network: {
      url,
      port: Number(new URL(endpointOf(url)).port),
      connectVia: (port) => sqs({ url, endpoint: at(port) }),
      withSecret: (secret, port) => [
        sqs(`sqs://key:${encodeURIComponent(secret)}@us-east-1?endpoint=${at(port)}`),
        sqs({
          region: 'us-east-1',
          endpoint: at(port),
          credentials: { accessKeyId: 'key', secretAccessKey: secret, sessionToken: secret },
        }),
      ],
    },
    sourceName: (base, ordering) => `${prefix}${base}${ordering === 'key' ? '.fifo' : ''}`,
    fanOut: false,
    shortestLeaseMs: 2000,
    largestBodyBytes: 1024 * 1024,
    takeDeadLetters: async (subscription) =>
      (await bare.drain(deadLettersOf(subscription))).map(({ Body = '' }) => ({ body: Buffer.from(Body) })),
    bare: {
      publish: ({ source }, messages) =>
        bare.send(
          source,
          messages.map(({ body, key, headers = {} }) => ({
            MessageBody: Buffer.from(body).toString(),
            MessageGroupId: key,
            MessageAttributes: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, text(value)])),
          })),
        ),

      deadLetters: async (subscription) =>
        (await bare.peek(deadLettersOf(subscription))).map(({ Body = '', Attributes, MessageAttributes = {} }) => ({
          body: Buffer.from(Body),
          key: Attributes?.MessageGroupId,
          headers: Object.fromEntries(
            Object.entries(MessageAttributes).map(([name, each]) => [name, each.StringValue ?? '']),
          ),
        })),

      unsettled: ({ source }) => bare.depth(source),

      async breakDeadLetters(subscription) {
        const QueueName = deadLettersOf(subscription);
        const { FifoQueue } = await bare.attributes(QueueName);
        await bare.client.deleteQueue({ QueueUrl: await bare.urlOf(QueueName) });
        // AWS keeps a deleted queue's name for a minute.
        const repair = async (): Promise<void> =>
          void (await bare.client
            .createQueue({ QueueName, Attributes: { FifoQueue } })
            .catch((error) =>
              error.name === 'QueueDeletedRecently' ? delay(2000).then(repair) : Promise.reject(error),
            ));
        return repair;
      },

      async copyBack(subscription) {
        const letters = await bare.peek(deadLettersOf(subscription));
        const copies = letters.map(({ Body, Attributes, MessageAttributes }) => ({
          MessageBody: Body,
          MessageGroupId: Attributes?.MessageGroupId,
          MessageAttributes,
        }));
        await bare.send(subscription.source, copies);
      },

      async publishAwkward(subscription) {
        const MessageBody = '\ufeff awkward\r\n😀\ufffd ';
        await bare.send(subscription.source, [
          {
            MessageBody,
            MessageGroupId: 'tenant/1',
            MessageAttributes: TEN_ATTRIBUTES,
            MessageSystemAttributes: { AWSTraceHeader: text(TRACE) },
          },
        ]);
        return async () => {
          const letter = (await bare.peek(deadLettersOf(subscription))).at(-1);
          assert.equal(letter?.Body, MessageBody);
          assert.equal(letter.Attributes?.MessageGroupId, 'tenant/1');
          assert.equal(letter.Attributes.AWSTraceHeader, TRACE);
          // The envelope takes the place of one attribute, and holds it.
          const { redeliver, ...native } = letter.MessageAttributes ?? {};
          assert.equal(Object.keys(native).length, 9);
          for (const [name, sent] of Object.entries(TEN_ATTRIBUTES)) {
            const stored = native[name];
            if (stored)
              assert.deepEqual(
                { ...stored, ...(stored.BinaryValue && { BinaryValue: Uint8Array.from(stored.BinaryValue) }) },
                sent,
              );
            else assert.ok(redeliver?.StringValue?.includes(`"${name}"`), `${name} is in the envelope`);
          }
        };
      },
    },
    close: async () => bare.client.destroy(),
  };
}
