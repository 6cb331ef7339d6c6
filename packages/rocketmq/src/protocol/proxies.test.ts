import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { readOptions } from '../options.ts';
import { Proxies } from './proxies.ts';

it('does not go on connecting after it is closed in the turn of its first call', async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections++;
    socket.on('error', () => {}).destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxies = new Proxies(readOptions(`rocketmq://127.0.0.1:${(server.address() as AddressInfo).port}`));
  const call = proxies.describe('orders', new AbortController().signal);
  proxies.close();
  await expect(call).rejects.toThrow();
  // Only time can show that nothing happens. A revived channel would try a dozen times in it.
  await delay(300);
  server.close();
  expect(connections).toBeLessThanOrEqual(1);
});
