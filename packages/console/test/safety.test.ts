import { once } from 'node:events';
import { request } from 'node:http';
import { Server } from 'node:net';
import { createBroker } from '@redeliver/core/driver';
import { memory } from '@redeliver/memory';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createConsole, serveConsole } from '../src/index.ts';
import { billing, letter, numbered, rig } from './rig.ts';

async function serve(options = {}) {
  const running = await serveConsole({ subscriptions: [{ ...billing, broker: memory() }], ...options });
  onTestFinished(() => running.close());
  const url = new URL(running.link);
  return { url, token: url.hash.replace('#token=', '') };
}

describe('the server', () => {
  it('listens on loopback, with a new token each time', async () => {
    const listen = vi.spyOn(Server.prototype, 'listen');
    const [one, other] = [await serve(), await serve()];
    expect(listen.mock.contexts.map((server) => server.address().address)).toEqual(['127.0.0.1', '127.0.0.1']);
    expect(one.token).toMatch(/^[\w-]{32}$/);
    expect(one.token).not.toBe(other.token);
  });

  it('says so when its port is taken', async () => {
    const { url } = await serve();
    await expect(serve({ port: Number(url.port) })).rejects.toThrow(/EADDRINUSE.*Choose another/);
  });

  it('answers to its own names only', async () => {
    const { url, token } = await serve();
    const statusAs = async (host) => {
      const sent = request(new URL('api/overview', url), { headers: { host, 'redeliver-token': token } }).end();
      const [response] = await once(sent, 'response');
      return response.resume().statusCode;
    };
    expect(await statusAs(url.host)).toBe(200);
    expect(await statusAs(`localhost:${url.port}`)).toBe(200);
    expect(await statusAs(`other.example:${url.port}`)).toBe(403);
  });

  it.each([
    ['states its length', { 'content-length': 2 ** 30 }, 1],
    ['does not', {}, 2 ** 21 + 1],
  ])('refuses an oversized request that %s, before it ends', async (_, length, bytes) => {
    const { url, token } = await serve();
    const headers = { ...length, 'redeliver-token': token, 'content-type': 'application/json' };
    const sent = request(new URL('api/purge', url), { method: 'POST', headers });
    sent.write(Buffer.alloc(bytes, ' '));
    const [response] = await once(sent, 'response');
    expect(response.statusCode).toBe(413);
    sent.on('error', () => {}).destroy();
  });
});

describe('the handler', () => {
  it.each([
    ['WRONG_TOKEN', { 'redeliver-token': '' }],
    ['WRONG_TOKEN', { 'redeliver-token': 'a-token-for-the-testz' }],
    ['WRONG_HOST', { host: 'other.example:4000' }],
    ['WRONG_ORIGIN', { origin: 'http://other.example' }],
    ['WRONG_ORIGIN', { origin: 'http://127.0.0.1:4001' }],
    ['WRONG_ORIGIN', { origin: 'null' }],
    ['WRONG_ORIGIN', { 'sec-fetch-site': 'same-site' }],
  ])('refuses with %s, given %o', async (code, headers) => {
    const { call, run, left } = await rig(numbered(1));
    const { view } = await run('scan');
    expect(await call('letters', undefined, headers)).toMatchObject({ code });
    expect(await call('purge', { view, letters: {}, count: 1 }, headers)).toMatchObject({ code });
    expect(await left()).toEqual(['m0']);
  });

  it('changes nothing when it is read-only', async () => {
    const { call, send, run, left } = await rig(numbered(1), { readOnly: true });
    const all = { view: (await run('scan')).view, letters: {}, count: 1 };
    const [{ ref }] = await call('rows?offset=0&limit=1');
    for (const [path, body] of Object.entries({
      redrive: all,
      purge: all,
      edit: { ref, body: '' },
      'run-retries': {},
      'cancel-retries': {},
    })) {
      expect(await call(path, body)).toMatchObject({ code: 'READ_ONLY' });
    }
    expect(await (await send('export', all)).text()).toContain('body of m0');
    expect(await left()).toEqual(['m0']);
  });

  it('serves a page that may load only its own files', async () => {
    const { web } = await rig([]);
    const page = await web.fetch(new Request(web.link));
    const policy = page.headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|http|\*/);
    expect(await page.text()).not.toContain('//');
  });

  it('gives message text only as JSON that no cache keeps', async () => {
    const { send, run } = await rig([letter('m', { body: '<b>bold</b>' })]);
    await run('scan');
    expect(Object.fromEntries((await send('rows?offset=0&limit=1')).headers)).toMatchObject({
      'content-type': expect.stringContaining('application/json'),
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
  });

  it("sends no broker's credential, even when the broker's errors quote it", async () => {
    const source = memory();
    source.faults.intercept(() => {
      throw new Error('Login failed for admin:s3cret-password');
    });
    const broker = createBroker(Object.assign(source.internals().driver, { secrets: ['s3cret-password'] }));
    const { call, run } = await rig([], { subscriptions: [{ ...billing, broker }] });
    await run('scan');
    const seen = JSON.stringify(await Promise.all(['overview', 'status', 'findings', 'letters'].map((p) => call(p))));
    expect(seen).toContain('Login failed');
    expect(seen).not.toContain('s3cret');
  });

  it('works under a path, behind a login, and still takes no form', async () => {
    const url = 'https://ops.example.com/dead-letters';
    const { web, call } = await rig([], { url, token: false });
    expect(web.link).toBe(`${url}/`);
    expect((await web.fetch(new Request(`${url}?search=x`))).headers.get('location')).toBe('/dead-letters/?search=x');
    expect((await web.fetch(new Request(`${url}/main.js`))).status).toBe(200);
    expect(await call('overview', undefined, { 'redeliver-token': '' })).toMatchObject({ readOnly: false });
    expect(await call('scan', {}, { 'content-type': 'text/plain' })).toMatchObject({ code: 'NOT_JSON' });
  });

  it.each(['{', { letters: {} }, { view: 'v', letters: { serach: 'x' }, count: 1 }])('refuses %j', async (body) => {
    const { call } = await rig([]);
    expect(await call('purge', body)).toMatchObject({ code: 'INVALID_REQUEST' });
  });

  it.each([{ readonly: true }, { readOnly: 'yes' }, { token: '' }, { url: '/console' }])('refuses %o', (wrong) => {
    const options = { subscriptions: [{ ...billing, broker: memory() }], url: 'http://127.0.0.1/', ...wrong };
    expect(() => createConsole(options)).toThrow(Object.keys(wrong)[0]);
  });
});
