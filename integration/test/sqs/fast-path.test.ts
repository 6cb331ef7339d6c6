import { execFile, execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { type AddressInfo, connect as connectTcp } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer } from 'node:tls';
import { promisify } from 'node:util';
import { SQSClient } from '@aws-sdk/client-sqs';
import { type Broker, consume, provision, publish } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import aws4 from 'aws4';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { CREDENTIALS, endpointOf } from './bare.ts';
import { bare, it, policy, url } from './fixture.ts';
import { type Call, type Json, refusal } from './front.ts';

/** The SDK's retry middleware adds this header, so only a request that took its whole stack has it. */
const isFast = ({ headers }: Call): boolean => !('amz-sdk-invocation-id' in headers);
const sendsIn = (calls: Call[]): Call[] => calls.filter(({ action }) => action === 'SendMessageBatch');

/** Publishes one message at a time, so that each has a request of its own. */
async function publishEach(broker: Broker, QueueName: string, count: number): Promise<void> {
  await bare.client.createQueue({ QueueName });
  for (let sent = 0; sent < count; sent++) await publish(broker, QueueName, { body: 'the same' });
}

/** Publishes two messages from a new process, which first runs `setUp`. */
function publishInChild(endpoint: string, source: string, env: object, setUp = ''): Promise<unknown> {
  const program = `${setUp}
    const [{ publish }, { sqs }] = await Promise.all([import('@redeliver/core'), import('@redeliver/sqs')]);
    const broker = sqs('sqs://test:test@us-east-1?endpoint=${endpoint}');
    for (const body of ['first', 'second']) await publish(broker, '${source}', { body });
    await broker.close();`;
  const options = { cwd: import.meta.dirname, env: { ...process.env, ...env } };
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], options);
}

/** What another implementation of Signature Version 4 makes of the request that arrived. */
function authorizationOf({ headers, input }: Call, credentials: aws4.Credentials): string {
  const names = /SignedHeaders=([^,]+)/.exec(headers.authorization ?? '')?.[1]?.split(';') ?? [];
  const signed = Object.fromEntries(names.map((name) => [name, headers[name]]));
  const request = { service: 'sqs', region: 'us-east-1', method: 'POST', path: '/', doNotModifyHeaders: true };
  const signer = new aws4.RequestSigner({ ...request, headers: signed, body: JSON.stringify(input) }, credentials);
  signer.datetime = String(headers['x-amz-date']);
  return signer.authHeader();
}

describe.concurrent('the fast path', () => {
  it('sends what the SDK sends, and returns what the SDK returns', async ({ base: source, connect }) => {
    // The protocol allows a null for a missing field.
    const withNulls = (message: Json) => ({ MD5OfMessageSystemAttributes: null, ...message, MD5OfBody: null });
    const { broker, calls } = await connect({
      async rule({ action }, pass) {
        const output = await pass();
        return action === 'ReceiveMessage' ? { Messages: output.Messages?.map(withNulls) ?? null } : output;
      },
    });
    const subscription = { source, group: 'billing', policy };
    await provision(broker, subscription);
    const body = 'quotes " and \\ and \n and é and 😀';
    const headers = { text: body, number: 1.5 };
    const binary = { body, headers: { ...headers, bytes: new Uint8Array([0, 255, 1]) } };
    for (const message of [{ body, headers }, { body, headers }, binary]) await publish(broker, source, message);
    const [bySdk, fast] = sendsIn(calls) as [Call, Call];
    expect([isFast(fast), fast.input]).toEqual([true, bySdk.input]);

    await bare.client.purgeQueue({ QueueUrl: await bare.urlOf(source) });
    const seen: Json[] = [];
    const consumer = await consume(broker, {
      ...subscription,
      handle({ raw }, { attempt }) {
        seen.push(raw);
        if (attempt === 1) throw new Error('Once more');
      },
    });
    const handled = () => new Promise((resolve) => consumer.on('handled', resolve));
    for (const _ of [1, 2]) await Promise.all([handled(), publish(broker, source, binary)]);
    await consumer.stop();

    await publish(broker, source, binary);
    const [{ MD5OfBody: _, ...expected }] = (await bare.receive(source, 30, 5)) as [Json];
    const unique = { MessageId: expect.any(String), ReceiptHandle: expect.any(String), Attributes: expect.any(Object) };
    expect(seen.at(-1)).toStrictEqual({ ...expected, ...unique });

    for (const action of ['SendMessageBatch', 'ReceiveMessage', 'ChangeMessageVisibilityBatch', 'DeleteMessageBatch']) {
      const all = calls.filter((call) => call.action === action);
      const [first, later] = [all[0], all.find(isFast)] as [Call, Call];
      const informational = ['amz-sdk-invocation-id', 'amz-sdk-request', 'x-amz-user-agent'];
      expect([...Object.keys(later.headers), ...informational].sort()).toEqual(Object.keys(first.headers).sort());
      expect(Object.keys(later.input).sort()).toEqual(Object.keys(first.input).sort());
    }
  });

  it('signs each request, with the credentials of that moment', async ({ base: source, connect }) => {
    const issued = new Map<unknown, aws4.Credentials>();
    const { broker, calls } = await connect({
      async credentials() {
        const sessionToken = `token-${issued.size}`;
        const credentials = {
          accessKeyId: `key${issued.size}`,
          secretAccessKey: `secret-${issued.size}`,
          sessionToken,
        };
        issued.set(sessionToken, credentials);
        // So close to their end that the SDK asks again each time.
        return { ...credentials, expiration: new Date(Date.now() + 60_000) };
      },
    });
    await publishEach(broker, source, 3);
    const fast = calls.filter(isFast);
    expect(new Set(fast.map(({ headers }) => headers['x-amz-security-token'])).size).toBe(2);
    for (const call of fast) {
      const credentials = issued.get(call.headers['x-amz-security-token']) as aws4.Credentials;
      expect(call.headers.authorization).toBe(authorizationOf(call, credentials));
      expect(call.headers['x-amz-content-sha256']).toBe(hash('sha256', JSON.stringify(call.input)));
    }
  });

  it('has the SDK parse an error, without a second request', async ({ base: source, connect }) => {
    const { broker, calls } = await connect();
    await publishEach(broker, source, 1);
    await bare.client.deleteQueue({ QueueUrl: await bare.urlOf(source) });
    await expect(publish(broker, source, { body: 'late' })).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
    expect(sendsIn(calls).map(isFast)).toEqual([false, true]);
  });

  it("signs by SQS's clock", async ({ base: source, connect }) => {
    const clockOffsetMs = 24 * 3_600_000;
    const { broker, calls } = await connect({ clockOffsetMs });
    await publishEach(broker, source, 2);
    const date = String(calls.find(isFast)?.headers['x-amz-date']).replace(/(....)(..)(..T..)(..)/, '$1-$2-$3:$4:');
    expect(Math.abs(Date.parse(date) - Date.now() - clockOffsetMs)).toBeLessThan(300_000);
  });

  it('waits longer for an answer than for a connection, as a long poll needs', async ({ base: source, connect }) => {
    const { broker, calls } = await connect({
      rule: (call, pass) => sleep(isFast(call) ? 6000 : 0).then(() => pass()),
    });
    await publishEach(broker, source, 2);
    expect(sendsIn(calls).map(isFast)).toEqual([false, true]);
  });

  it('repeats a request that was throttled', async ({ base: source, connect }) => {
    let throttled = 0;
    const { broker } = await connect({
      rule: (call, pass) =>
        isFast(call) && throttled++ === 0 ? Promise.reject(refusal('RequestThrottled', 'Slow down')) : pass(),
    });
    await publishEach(broker, source, 2);
    expect([throttled, await bare.depth(source)]).toEqual([2, 2]);
  });
});

describe("the user's network settings apply to every request", () => {
  /** Stands in for a proxy's agent. */
  class CountingAgent extends http.Agent {
    requests = 0;

    override createConnection(...parameters: Parameters<http.Agent['createConnection']>) {
      this.requests++;
      return super.createConnection(...parameters);
    }
  }

  it('with a requestHandler', async ({ base: source, connect }) => {
    const httpAgent = new CountingAgent();
    const { broker, calls } = await connect({ clientConfig: { requestHandler: { httpAgent } } });
    await publishEach(broker, source, 3);
    expect([httpAgent.requests, calls.length]).toEqual([4, 4]);
  });

  it('with a client', async ({ base: source }) => {
    const httpAgent = new CountingAgent();
    const config = { region: 'us-east-1', endpoint: endpointOf(url), credentials: CREDENTIALS };
    await using broker = sqs({ client: new SQSClient({ ...config, requestHandler: { httpAgent } }) });
    await publishEach(broker, source, 3);
    expect(httpAgent.requests).toBe(4);
  });

  it('with a library that replaces agents, as global-agent does for HTTP_PROXY', async ({ base: source, connect }) => {
    const [direct, proxy] = await Promise.all([connect(), connect()]);
    await bare.client.createQueue({ QueueName: source });
    const wrap = `
      const [{ default: http }, net] = await Promise.all([import('node:http'), import('node:net')]);
      const { request } = http;
      const agent = new http.Agent();
      agent.createConnection = () => net.connect(new URL(process.env.HTTP_PROXY).port, '127.0.0.1');
      http.request = (options, callback) => request({ ...options, agent }, callback);`;
    await publishInChild(endpointOf(direct.url), source, { HTTP_PROXY: endpointOf(proxy.url) }, wrap);
    expect([direct.calls.length, sendsIn(proxy.calls).map(isFast)]).toEqual([0, [false, true]]);
  });

  it('with NODE_EXTRA_CA_CERTS', async ({ base: source, connect }) => {
    const { calls, url: front } = await connect();
    const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    const command = `req -x509 -newkey rsa:2048 -nodes -keyout - -days 2 ${subject}`;
    const pem = execFileSync('openssl', command.split(' '), { encoding: 'utf8', stdio: 'pipe' });
    const folder = mkdtempSync(join(tmpdir(), 'redeliver-ca-'));
    writeFileSync(join(folder, 'ca.pem'), pem);
    const server = createServer({ key: pem, cert: pem }, (socket) => {
      const plain = connectTcp(Number(new URL(endpointOf(front)).port), '127.0.0.1');
      pipeline(socket, plain, socket, () => {});
    });
    onTestFinished(() => {
      server.close();
      rmSync(folder, { recursive: true });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await bare.client.createQueue({ QueueName: source });

    const endpoint = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await expect(publishInChild(endpoint, source, {})).rejects.toThrow(/self.signed certificate/);
    await publishInChild(endpoint, source, { NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') });
    expect(sendsIn(calls).map(isFast)).toEqual([false, true]);
  });

  it("with Lambda's trace header, which changes with each invocation", async ({ base: source, connect }) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('AWS_LAMBDA_FUNCTION_NAME', 'billing');
    const { broker, calls } = await connect();
    await publishEach(broker, source, 1);
    vi.stubEnv('_X_AMZN_TRACE_ID', 'Root=1-second');
    await publish(broker, source, { body: 'traced' });
    expect(calls.at(-1)?.headers['x-amzn-trace-id']).toBe('Root=1-second');
  });
});
