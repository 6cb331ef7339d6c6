// transientErrors and retryAfter, against what HTTP and RPC clients really throw.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { ListQueuesCommand, SQSClient } from '@aws-sdk/client-sqs';
import * as grpc from '@grpc/grpc-js';
import { decide, definePolicy, retryAfter } from '@redeliver/core';
import axios from 'axios';
import got from 'got';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { describe as describeError } from '../../../packages/core/src/envelope/error-info.ts';
import { errorOf, notRetried, retried } from './transient.ts';

/** The path says what to do: answer with that status, `reset`, `cut` the body, or stay `silent`. */
const server = createServer((request, response) => {
  const [, order] = request.url.split('/');
  request.resume();
  if (order === 'reset') request.socket.resetAndDestroy();
  else if (order === 'cut') response.writeHead(200, { 'content-length': 100 }).write('{', () => response.destroy());
  else if (order !== 'silent') response.writeHead(Number(order), { 'Retry-After': '120' }).end('{}');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());
const at = (order) => `http://127.0.0.1:${server.address().port}/${order}`;

/** A port where nothing listens: the local end of a connection of ours, which also keeps others from taking it. */
const holder = connect({ port: server.address().port, host: '127.0.0.1', localAddress: '127.0.0.1' });
await once(holder, 'connect');
afterAll(() => holder.destroy());
const closedPort = holder.localPort;

const CLIENTS = {
  async fetch(url, { signal } = {}) {
    const response = await fetch(url, { signal });
    await response.text();
    if (!response.ok) throw response;
  },
  axios: (url, options) => axios.get(url, { ...options, proxy: false }),
  got: (url, { signal, timeout } = {}) => got(url, { signal, timeout: { request: timeout }, retry: { limit: 0 } }),
  async 'the AWS SDK'(endpoint, { signal, timeout } = {}) {
    const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };
    const requestHandler = { requestTimeout: timeout, throwOnRequestTimeout: true };
    const client = new SQSClient({ endpoint, region: 'us-east-1', credentials, maxAttempts: 1, requestHandler });
    await client.send(new ListQueuesCommand({}), { abortSignal: signal }).finally(() => client.destroy());
  },
};

describe.for(Object.entries(CLIENTS))('%s', ([name, call]) => {
  it.for(['reset', 'cut', 429, 503])('is retried after %s', (order) => retried(call(at(order))));

  it('is retried after a refused connection and a timeout', async () => {
    await retried(call(`http://127.0.0.1:${closedPort}`));
    await retried(call(at('silent'), { signal: AbortSignal.timeout(50) }));
    if (name !== 'fetch') await retried(call(at('silent'), { timeout: 50 }));
  });

  it('is not retried after a 404, or an abort by the program', async () => {
    await notRetried(call(at(404)));
    await notRetried(call(at('silent'), { signal: AbortSignal.abort() }));
  });

  it('waits for Retry-After', async () => {
    const error = await errorOf(call(at(429)));
    expect(retryAfter(error)).toBe(120_000);
    expect(decide(definePolicy({ otherwise: 'retry' }), { error, attempt: 1 }).delayMs).toBe(120_000);
  });
});

it('retries a connection that each address of a host refused, and stores why', async () => {
  const addresses = [
    { address: '127.0.0.1', family: 4 },
    { address: '127.0.0.2', family: 4 },
  ];
  const lookup = (_host, _options, found) => found(null, addresses);
  const refused = once(connect({ host: 'localhost', port: closedPort, autoSelectFamily: true, lookup }), 'connect');
  await retried(refused);
  expect(describeError(await errorOf(refused), String)).toMatchObject({
    name: 'AggregateError',
    message: expect.stringContaining(`connect ECONNREFUSED 127.0.0.1:${closedPort}; `),
  });
});

it('gRPC is retried when its server is down, late or busy, and not for a bad request', async () => {
  const same = (bytes) => bytes;
  const method = { path: '/Shop/Order', requestDeserialize: same, responseSerialize: same };
  const shop = new grpc.Server();
  shop.addService(
    { order: method },
    { order: ({ request: [code] }, answer) => code && answer({ code, details: 'no' }) },
  );
  const port = await new Promise((resolve) =>
    shop.bindAsync('127.0.0.1:0', grpc.ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
  );
  onTestFinished(() => shop.forceShutdown());
  const order = (to, code, deadline = Number.POSITIVE_INFINITY) => {
    const client = new grpc.Client(`127.0.0.1:${to}`, grpc.credentials.createInsecure(), {
      'grpc.enable_http_proxy': 0,
    });
    return new Promise((_, reject) =>
      client.makeUnaryRequest(method.path, same, same, Buffer.of(code), { deadline }, reject),
    ).finally(() => client.close());
  };
  await retried(order(closedPort, 0));
  await retried(order(port, 0, Date.now() + 50));
  await retried(order(port, grpc.status.RESOURCE_EXHAUSTED));
  await retried(order(port, grpc.status.ABORTED));
  await notRetried(order(port, grpc.status.INVALID_ARGUMENT));
});
