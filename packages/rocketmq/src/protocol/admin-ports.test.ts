// Failures that a real server gives only in a race, as it words them.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { readOptions } from '../options.ts';
import { AdminPorts } from './admin-ports.ts';
import { REQUEST } from './codes.ts';
import { frame, frames } from './remoting.ts';

const OK = { code: 0, remark: 'the answer' };
const failed = (remark: string) => ({ code: 1, remark });

/** Asks name servers that each give their list of replies in turn. */
async function ask(code: number, ...scripts: object[][]) {
  const listen = async (replies: object[]) => {
    const server = createServer((socket) => {
      const answer = ({ opaque }) => socket.write(frame({ ...replies.shift(), opaque, flag: 1 }, Buffer.alloc(0)));
      socket.on('data', frames(answer)).on('error', () => {});
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  };
  const addresses = await Promise.all(scripts.map(listen));
  const ports = new AdminPorts(readOptions(`rocketmq://${addresses[0]}?namesrv=${addresses}`));
  return ports.askNameServer({ code }, new AbortController().signal).finally(() => ports.close());
}

it.each([REQUEST.cluster, REQUEST.route, REQUEST.groups])(
  'repeats request %i while a table changes under it',
  async (code) => {
    const changed = failed('java.util.ConcurrentModificationException, java.base/java.util.HashMap$HashIterator');
    expect(await ask(code, [changed, changed, OK])).toMatchObject(OK);
  },
);

it('asks the next name server while one is not ready', async () => {
  expect(await ask(REQUEST.route, [failed('name server not ready')], [OK])).toMatchObject(OK);
});

it('reports any other failure at once', async () => {
  const asking = ask(REQUEST.cluster, [failed('java.lang.NullPointerException'), OK]);
  await expect(asking).rejects.toMatchObject({ code: 'BROKER_ERROR' });
});
