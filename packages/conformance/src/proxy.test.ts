import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startProxy } from './proxy.ts';

async function echoThroughProxy() {
  const heard = { server: '', client: '' };
  const server = createServer((socket) => {
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      heard.server += chunk;
      socket.write(chunk);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = await startProxy(server.address().port);
  onTestFinished(async () => {
    await proxy.close();
    server.close();
  });
  const dial = () =>
    connect(proxy.port, '127.0.0.1')
      .on('error', () => {})
      .on('data', (chunk) => {
        heard.client += chunk;
      });
  const hears = (server, client) => vi.waitFor(() => expect(heard).toEqual({ server, client }), 20_000);
  return { proxy, dial, hears };
}

const closed = (socket) => new Promise((resolve) => socket.on('close', resolve));

it('delivers late what a stall has held', async () => {
  const { proxy, dial, hears } = await echoThroughProxy();
  proxy.stall();
  dial().write('a');
  await delay(100);
  await hears('', '');
  proxy.stall('answers');
  await hears('a', '');
  proxy.restore();
  await hears('a', 'a');
});

it('drops what it has held when cut, and takes new connections', async () => {
  const { proxy, dial, hears } = await echoThroughProxy();
  const first = dial();
  first.write('a');
  await hears('a', 'a');
  proxy.stall();
  first.write('b');
  proxy.cut();
  await closed(first);
  dial().write('c');
  await hears('ac', 'ac');
});

it('counts the connections that it refuses', async () => {
  const { proxy, dial, hears } = await echoThroughProxy();
  proxy.refuse();
  await closed(dial());
  proxy.restore();
  dial().write('a');
  await hears('a', 'a');
  expect(proxy.connections).toBe(2);
});
