// Runs integration/examples/order-service as a process on each broker, with a real Postgres.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { brokerNames } from '@redeliver/brokers';
import { counts } from '@redeliver/core';
import pg from 'pg';
import { afterAll, beforeAll, inject, it, vi } from 'vitest';
import { root, run, sandbox } from '../docs/manual.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { startServer } from './servers.ts';

const PATIENCE = { timeout: 150_000, interval: 100 };
const RETRY_AFTER_MS = 2000;
const cleanUps = [];
let dir: string;
let postgres: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  postgres = await startServer('postgresql');
  cleanUps.push(postgres.stop);
  dir = await sandbox({ onTestFinished: (cleanUp) => cleanUps.push(cleanUp) });
  await cp(join(root, 'integration/examples/order-service'), dir, { recursive: true });
  const { code, stdout } = await run(dir, join(root, 'node_modules/.bin/tsc'), []);
  if (code !== 0) throw new Error(stdout);
});
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

const databaseUrl = (name) => `postgres://postgres@127.0.0.1:${postgres.port}/${name}`;

async function query(database, text) {
  const client = new pg.Client(databaseUrl(database));
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

async function startService(env, { onTestFinished }) {
  const child = spawn(process.execPath, ['dist/main.js'], { cwd: dir, env: { ...process.env, ...env, PORT: '0' } });
  const exited = once(child, 'exit');
  const kill = (signal) => child.kill(signal) && exited;
  onTestFinished(() => kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const url = await vi.waitUntil(() => {
    if (child.exitCode !== null) throw new Error(`The service did not start:\n${output}`);
    return /Listening on (\S+)\n/.exec(output)?.[1];
  }, PATIENCE);
  return { kill, get: (path) => fetch(url + path), place: (order) => post(`${url}/orders`, order) };
}

const post = (url, body) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

/** The tenants' webhooks. `down` fails until it is repaired, and `busy` answers each order's first call with a 429. */
async function startTenants({ onTestFinished }) {
  const tenants = { down: true, calls: [], notified: new Set(), onCall: async (_order) => {} };
  const server = createServer(async (request, response) => {
    const order = await json(request).catch(() => undefined);
    if (!order) return;
    const first = !tenants.calls.some(({ id }) => id === order.id);
    tenants.calls.push({ id: order.id, at: Date.now() });
    await tenants.onCall(order);
    if (order.tenant === 'down' && tenants.down) response.writeHead(503);
    else if (order.tenant === 'busy' && first) response.writeHead(429, { 'retry-after': RETRY_AFTER_MS / 1000 });
    else if (!request.socket.destroyed) tenants.notified.add(order.id);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(tenants, { url: `http://127.0.0.1:${server.address().port}/` });
}

const ordersOf = (tenant, count, from = 0) =>
  Array.from({ length: count }, (_, n) => ({ id: `${tenant}-${from + n}`, tenant, cents: 100 + from + n }));

it.concurrent.for(brokerNames)('charges each order once on %s', { timeout: 600_000 }, async (name, context) => {
  const { expect } = context;
  const harness = await harnessFor(name, inject('brokers')[name]);
  const broker = harness.connect();
  context.onTestFinished(() => broker.close().then(() => harness.close()));
  const group = uniqueName('shop');
  const subscription = { source: harness.sourceName(group, 'none'), group };
  const tenants = await startTenants(context);
  await query('postgres', `create database ${name}`);
  const env = {
    BROKER_URL: inject('brokers')[name],
    DATABASE_URL: databaseUrl(name),
    WEBHOOK_URL: tenants.url,
    SOURCE: subscription.source,
    GROUP: group,
  };
  let service = await startService(env, context);
  const placed = [];
  const place = async (orders) => {
    placed.push(...orders);
    for (const order of orders) expect((await service.place(order)).status).toBe(202);
  };
  const notified = (orders) =>
    vi.waitFor(() => expect(orders.filter(({ id }) => !tenants.notified.has(id))).toEqual([]), PATIENCE);
  const callsOf = (order) => tenants.calls.filter(({ id }) => id === order.id).map(({ at }) => at);
  expect((await service.get('/health/ready')).status).toBe(200);
  expect((await service.get('/health/live')).status).toBe(200);
  expect((await service.place({ id: 'no tenant' })).status).toBe(400);

  // Each kill comes after the order's write and before its acknowledgement.
  const killed = ordersOf('acme', 2);
  for (const order of killed) {
    const called = new Promise((resolve) => {
      tenants.onCall = ({ id }) => id === order.id && new Promise(() => resolve());
    });
    await place([...ordersOf('acme', 5, 10 + placed.length), order]);
    await called;
    await service.kill('SIGKILL');
    tenants.onCall = () => {};
    service = await startService(env, context);
  }

  // One tenant is down and its breaker opens. The others go on, also when Postgres drops its connections.
  await place(ordersOf('down', 12));
  const openBreakers = async () =>
    (await (await service.get('/health/ready')).json()).details.redeliver.consumers[0].openBreakers;
  await vi.waitFor(async () => expect(await openBreakers()).toEqual(['down']), PATIENCE);
  await query('postgres', `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
  const busy = ordersOf('busy', 2);
  await place([...busy, ...ordersOf('acme', 10, 100)]);
  await notified(placed.filter(({ tenant }) => tenant !== 'down'));
  for (const [first, second] of busy.map(callsOf)) expect(second - first).toBeGreaterThanOrEqual(RETRY_AFTER_MS);
  for (const order of killed) expect(callsOf(order).length).toBeGreaterThan(1);

  tenants.down = false;
  await notified(placed);
  const metrics = await (await service.get('/metrics')).text();
  expect(metrics).toMatch(/^redeliver_moves_total\{.*server_address="127.0.0.1".*messaging_operation_name="retry"/m);

  // On SIGTERM the service stops being ready, and a running handler finishes.
  let stopped: Promise<unknown>;
  const last = ordersOf('acme', 1, 200);
  tenants.onCall = async ({ id }) => {
    if (id !== last[0].id) return;
    stopped = service.kill('SIGTERM');
    await vi.waitFor(async () => expect((await service.get('/health/ready')).status).toBe(503), PATIENCE);
  };
  await place(last);
  await notified(last);
  await stopped;

  const total = (tenant) => placed.reduce((sum, order) => sum + (order.tenant === tenant ? order.cents : 0), 0);
  expect(await query(name, 'select tenant, cents::int from balances order by tenant')).toEqual(
    ['acme', 'busy', 'down'].map((tenant) => ({ tenant, cents: total(tenant) })),
  );
  expect((await counts(broker, subscription)).deadLetters).toBe(0);
});
