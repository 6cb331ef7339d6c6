import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { endpointOf } from './bare.ts';

// biome-ignore lint/suspicious/noExplicitAny: the JSON of any SQS call
export type Json = any;

export interface Call {
  readonly action: string;
  readonly queue: string;
  readonly input: Json;
}

/** `pass` hands a call to ElasticMQ. Throwing `refusal()` answers as SQS does with an error. */
export type Rule = (call: Call, pass: (input?: Json) => Promise<Json>) => Promise<Json>;

export const refusal = (type: string, message: string, status = 400) => ({
  status,
  body: { __type: `com.amazonaws.sqs#${type}`, message },
});

/** Stands in front of ElasticMQ, to record calls and to apply rules of SQS that it does not have. */
export async function startFront(url: string, rule: Rule = (_, pass) => pass(), clockOffsetMs = 0) {
  const calls: Call[] = [];
  const server = createServer(async (request, response) => {
    const headers = {
      'x-amz-target': String(request.headers['x-amz-target']),
      'content-type': 'application/x-amz-json-1.0',
    };
    const answer = async () => {
      const input: Json = await json(request);
      const queue = input.QueueName ?? input.QueueUrl.split('/').at(-1);
      const call = { action: headers['x-amz-target'].replace('AmazonSQS.', ''), queue, input };
      calls.push(call);
      const body = await rule(call, async (changed = input) => {
        const passed = await fetch(endpointOf(url), { method: 'POST', headers, body: JSON.stringify(changed) });
        const output = JSON.parse((await passed.text()) || '{}');
        if (!passed.ok) throw { status: passed.status, body: output };
        return output;
      });
      return { status: 200, body };
    };
    const { status = 500, body = {} } = await answer().catch((refused) => refused);
    const date = new Date(Date.now() + clockOffsetMs).toUTCString();
    response.writeHead(status, { 'content-type': headers['content-type'], date }).end(JSON.stringify(body));
  });
  // Node closes an idle connection after 5 s, which on a busy machine races with the client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `sqs://test:test@us-east-1?endpoint=http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Fails the chosen entries of a batch under HTTP 200, and passes the others. */
export async function failEntries({ input }: Call, pass: Parameters<Rule>[1], fails: (entry: Json) => boolean) {
  const failed = input.Entries.filter(fails);
  const Entries = input.Entries.filter((entry: Json) => !failed.includes(entry));
  const { Successful = [], Failed = [] } = Entries.length > 0 ? await pass({ ...input, Entries }) : {};
  return {
    Successful,
    Failed: [...Failed, ...failed.map(({ Id }: Json) => ({ Id, Code: 'InternalError', SenderFault: false }))],
  };
}
