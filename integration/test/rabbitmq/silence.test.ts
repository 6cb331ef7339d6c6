import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { rabbitmq } from '@redeliver/rabbitmq';
import { inject, it } from 'vitest';
import { numbered, record, until } from '../fixture.ts';
import { queueOf } from './harness.ts';
import { bare, fill, provisioned } from './shared-broker.ts';

it.concurrent.for(['none', 'key'])('gets back lost deliveries, with ordering %s', async (ordering, test) => {
  const { expect, onTestFinished } = test;
  const url = new URL(inject('brokers').rabbitmq);
  const port = Number(url.port);
  const lost = new Set();
  let losing = false;
  const proxy = createServer((client) => {
    const server = connect(port, '127.0.0.1');
    for (const socket of [client, server]) socket.on('error', () => {});
    client.pipe(server);
    server.on('end', () => client.end());
    server.on('data', (bytes) => {
      if (!losing) client.write(bytes);
      else for (const [body] of bytes.toString('latin1').matchAll(/order-\d/g)) lost.add(body);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url.port = String(proxy.address().port);
  const broker = rabbitmq(url.href);
  onTestFinished(() => broker.close().then(() => void proxy.close()));
  const subscription = await provisioned({}, { ordering });
  const { runs, errors } = await record(broker, subscription, { concurrency: 4 });

  const bodies = numbered(4).map((n) => `order-${n}`);
  losing = true;
  await fill(queueOf(subscription), bodies);
  await until(async () => lost.size === 4 && (await bare.ready(queueOf(subscription))) === 0);
  losing = false;

  await until(() => runs.length === 4);
  expect([runs.map(({ text }) => text).sort(), errors]).toEqual([bodies, []]);
});
