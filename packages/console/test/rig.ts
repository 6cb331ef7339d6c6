import { DeadLetter, deadLetters, provision } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { onTestFinished, vi } from 'vitest';
import { createConsole } from '../src/index.ts';

export const billing = { source: 'orders', group: 'billing' };
export const TOKEN = 'a-token-for-the-tests';

export function letter(id, { body = `body of ${id}`, message = `order ${id} failed`, ...failure } = {}) {
  const error = { name: 'Error', message };
  return new DeadLetter(
    { id, body: Buffer.from(body), headers: { tenant: 'acme' } },
    { ...billing, reason: 'exhausted', attempts: 5, error, failedAt: 1.7e12, redrives: 0, ...failure },
  );
}

export const numbered = (length) => Array.from({ length }, (_, n) => letter(`m${n}`));

/** A console over the memory broker, called as its page calls it. */
export async function rig(stored, options = {}) {
  const broker = memory({ maxMessageBytes: 2 ** 22 });
  await provision(broker, billing);
  const letters = deadLetters(broker, billing);
  await letters.import(stored);
  const subscriptions = [{ ...billing, broker }];
  const web = createConsole({ subscriptions, url: 'http://127.0.0.1:4000/', token: TOKEN, ...options });
  onTestFinished(() => web.close().then(() => broker.close()));

  const send = (path, body?, headers = {}) => {
    const url = new URL(`api/${path}`, web.link);
    url.searchParams.set('subscription', 'memory/orders/billing');
    return web.fetch(
      new Request(url, {
        method: body ? 'POST' : 'GET',
        body: typeof body === 'string' ? body : JSON.stringify(body),
        headers: { 'redeliver-token': TOKEN, 'content-type': 'application/json', ...headers },
      }),
    );
  };
  const call = async (path, body?, headers?) => (await send(path, body, headers)).json();
  const idle = () =>
    vi.waitUntil(() => call('status').then((status) => !status.busy && !status.refreshing && status), {
      timeout: 25_000,
      interval: 10,
    });
  const run = async (path, body = {}) => {
    await call(path, body);
    return idle();
  };
  const left = async () => {
    const ids = [];
    for await (const { id } of letters.list()) ids.push(id);
    return ids;
  };
  return { broker, letters, web, send, call, idle, run, left };
}
