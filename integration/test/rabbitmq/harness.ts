import type { Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { rabbitmq } from '@redeliver/rabbitmq';
import { expect } from 'vitest';
import { BareRabbit, firstNode } from './bare.ts';

export const queueOf = ({ source, group }: Subscription) => `redeliver:${source}:${group}`;
export const deadOf = (subscription: Subscription) => `${queueOf(subscription)}:dead`;

const NATIVE = {
  messageId: 'awkward-1',
  contentType: 'application/x-awkward',
  contentEncoding: 'identity',
  correlationId: 'ключ',
  replyTo: 'replies',
  type: 'order.placed',
  appId: 'shop',
  priority: 7,
  timestamp: 1_234_567_890,
};
const HEADERS = {
  ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`h${index}`, `v${index}`])),
  'redeliver-key': Buffer.from([0xff, 0, 0xfe]),
  binary: Buffer.from([0, 0x80, 0xff]),
  nothing: null,
  repeated: ['a', 2, false, ['a']],
  table: { inner: { depth: 2.5 }, '': 'unnamed' },
  when: { '!': 'timestamp', value: 1_234_567_890 },
  price: { '!': 'decimal', value: { places: 2, digits: 1250 } },
  'naïve name': 'two\nlines ☃',
};

export async function harness(url: string): Promise<Harness> {
  const bare = await BareRabbit.connect(url);
  const { port, username, password } = new URL(firstNode(url));
  const userId = decodeURIComponent(username);
  return {
    name: 'rabbitmq',
    connect: () => rabbitmq(url),
    network: {
      url,
      port: Number(port),
      connectVia: (via) => rabbitmq(`amqp://${username}:${password}@127.0.0.1:${via}`),
      withSecret: (secret, via) => [
        rabbitmq(`amqp://user:${encodeURIComponent(secret)}@127.0.0.1:${via}`),
        rabbitmq({ url: `amqp://127.0.0.1:${via}`, username: 'user', password: secret }),
      ],
    },
    sourceName: (base) => base,
    fanOut: true,
    hidesHeld: true,
    shortestLeaseMs: 1000,
    largestBodyBytes: 16 * 2 ** 20,
    bare: {
      publish: ({ source }, messages) =>
        bare.send(
          source,
          messages.map(({ body, key, headers }) => ({ body, headers: { ...headers, 'redeliver-key': key } })),
        ),
      async deadLetters(subscription) {
        return (await bare.peek(deadOf(subscription))).map(({ content, properties }) => {
          const { 'redeliver-key': key, ...headers } = properties.headers ?? {};
          const texts = Object.entries(headers).filter(([, value]) => typeof value === 'string');
          return { body: content, key: key?.toString(), headers: Object.fromEntries(texts) };
        });
      },
      // AMQP does not count what a live consumer holds. That shows once the consumer has gone.
      async unsettled(subscription) {
        const queue = queueOf(subscription);
        let total = 0;
        for (let seconds = 1, ready: number | undefined = 0; ready !== undefined; seconds *= 4) {
          total += ready;
          ready = await bare.ready(`${queue}:wait:${seconds}s`);
        }
        return total + ((await bare.ready(`${queue}:retry`)) ?? 0) + ((await bare.ready(queue)) ?? 0);
      },
      async breakDeadLetters(subscription) {
        const queue = deadOf(subscription);
        await bare.on((channel) => channel.deleteQueue(queue));
        return async () => {
          const settings = {
            'x-queue-type': 'quorum',
            'x-delivery-limit': 2 ** 31 - 1,
            'x-consumer-timeout': 86_400_000,
          };
          await bare.on((channel) => channel.assertQueue(queue, { arguments: settings }));
        };
      },
      async copyBack(subscription) {
        const letters = await bare.peek(deadOf(subscription));
        const routingKey = queueOf(subscription);
        await bare.send(
          '',
          letters.map(({ content, properties }) => ({ ...properties, body: content, routingKey })),
        );
      },
      async publishAwkward(subscription) {
        const unsafe = { expiration: '60000', userId, CC: ['elsewhere'] };
        await bare.send(subscription.source, [
          { body: 'awkward', routingKey: 'order.placed', ...NATIVE, ...unsafe, headers: HEADERS },
        ]);
        return async () => {
          const letter = (await bare.peek(deadOf(subscription))).at(-1);
          expect(letter?.properties).toMatchObject({
            ...NATIVE,
            headers: HEADERS,
            expiration: undefined,
            userId: undefined,
          });
          expect(letter?.properties.headers).not.toHaveProperty('CC');
          expect(JSON.parse(letter?.properties.headers?.redeliver).carry).toEqual({
            subject: 'order.placed',
            headers: { CC: ['elsewhere'] },
            properties: { 'rabbitmq.expiration': '60000', 'rabbitmq.userId': userId },
          });
        };
      },
    },
    close: () => bare.close(),
  };
}
