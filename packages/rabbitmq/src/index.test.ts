import { plan } from '@redeliver/core';
import { describe, expect, it } from 'vitest';
import { rabbitmq } from './index.ts';
import { readOptions } from './options.ts';

const broker = rabbitmq('amqp://localhost/shop');
const policy = { attempts: 3, backoff: () => 1000, maxDelay: '5s', jitter: 0 };
const billing = { source: 'orders', group: 'billing', policy };
const namesIn = (subscription) => plan(broker, subscription).resources.map(({ name }) => name);
const coded = (code: string) => expect.objectContaining({ code });

describe('options', () => {
  it('reads a cluster, escaped credentials and a virtual host from the URL', () => {
    const { nodes, label, secrets } = readOptions('amqps://me:p%C3%A4%40ss@a:1,[::1]/%2Fx?heartbeat=7');
    const shared = { protocol: 'amqps', username: 'me', password: 'pä@ss', vhost: '%2Fx', heartbeat: 7 };
    expect(nodes).toEqual([
      { ...shared, hostname: 'a', port: 1 },
      { ...shared, hostname: '::1' },
    ]);
    expect(label).toBe('RabbitMQ at a:1,[::1]');
    expect(secrets).toContain('pä@ss');
  });

  it.each([
    ['kafka://localhost', 'INVALID_URL'],
    ['amqp://localhost?hartbeat=1', 'UNKNOWN_OPTION'],
    ['amqp://localhost?heartbeat=soon', 'INVALID_OPTION'],
    [{ url: 'amqp://localhost', sockets: {} }, 'UNKNOWN_OPTION'],
    [{ url: 'amqp://localhost', socket: { ca: 'pem' } }, 'INVALID_URL'],
    [{ url: 'amqp://localhost', socket: { recovery: true } }, 'INVALID_OPTION'],
    [{ url: 'amqp://localhost', management: 'localhost:15672' }, 'INVALID_URL'],
    [{}, 'INVALID_OPTION'],
    [undefined, 'INVALID_OPTION'],
  ])('refuses %j', (options, code) => {
    expect(() => rabbitmq(options)).toThrow(coded(code));
  });
});

describe('plan', () => {
  it('keeps the names that brokers already hold', () => {
    const prefix = 'redeliver:orders:billing';
    const queues = [':dead', '', ':retry', ':wait:1s', ':wait:4s', ':marks'].map((suffix) => prefix + suffix);
    expect(namesIn(billing)).toEqual(['orders', ...queues, `orders -> ${prefix}`]);
  });

  it('gives no two subscriptions the same queue', () => {
    const pairs = [
      ['a:b', 'c'],
      ['a', 'b:c'],
      ['a%3Ab', 'c'],
      ['a', 'b'],
      ['a', 'b:retry'],
      ['a:b', 'dead'],
    ];
    const queues = pairs.flatMap(([source, group]) => namesIn({ source, group, policy }).slice(1));
    expect(new Set(queues).size).toBe(queues.length);
  });

  it('only adds queues when the policy grows', () => {
    const longer = { ...billing, policy: { ...policy, attempts: 5000, maxDelay: '1d' } };
    expect(plan(broker, longer).resources).toEqual(expect.arrayContaining([...plan(broker, billing).resources]));
  });

  it.each([
    [{ source: 'x'.repeat(256) }, 'INVALID_NAME'],
    [{ group: 'é'.repeat(100) }, 'INVALID_NAME'],
    [{ names: { queue: 'q', deadLetters: 'q' } }, 'INVALID_NAME'],
    [{ ordering: 'key', names: { retry: 'r' } }, 'UNSUPPORTED'],
    [{ ordering: 'key', policy: { ...policy, maxDelay: '1h' } }, 'WAIT_TOO_LONG'],
  ])('refuses %j', (change, code) => {
    expect(() => plan(broker, { ...billing, ...change })).toThrow(coded(code));
  });

  it('leaves what is adopted out of the definitions file', () => {
    const definitions = plan(broker, {
      ...billing,
      names: { queue: 'old', deadLetters: 'old.dead' },
    }).formats.definitions();
    const { exchanges, queues, bindings } = JSON.parse(definitions);
    expect({ exchanges, bindings }).toEqual({ exchanges: [], bindings: [] });
    expect(queues[0]).toMatchObject({
      name: 'redeliver:orders:billing:retry',
      vhost: 'shop',
      arguments: { 'x-dead-letter-routing-key': 'old.dead' },
    });
  });
});
