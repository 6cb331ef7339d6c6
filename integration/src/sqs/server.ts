import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

// biome-ignore lint/suspicious/noExplicitAny: the JSON of any SQS call
export type Json = any;

export interface Call {
  readonly action: string;
  readonly queue: string;
  readonly input: Json;
  readonly headers: IncomingHttpHeaders;
}

/** Thrown to answer as SQS does with an error. */
export const refusal = (type: string, message: string, status = 400): { status: number; body: Json } => ({
  status,
  body: { __type: `com.amazonaws.sqs#${type}`, message },
});

const CONTENT_TYPE = 'application/x-amz-json-1.0';

export const headersFor = (action: string): Record<string, string> => ({
  'x-amz-target': `AmazonSQS.${action}`,
  'content-type': CONTENT_TYPE,
});

/** Makes one call of SQS's JSON protocol. It throws an error answer in the form of a `refusal`. */
export async function post(endpoint: string | URL, headers: Record<string, string>, body: string): Promise<Json> {
  const answer = await fetch(endpoint, { method: 'POST', headers, body });
  const output = JSON.parse((await answer.text()) || '{}');
  if (!answer.ok) throw { status: answer.status, body: output };
  return output;
}

/** Speaks SQS's JSON protocol on a loopback port, with `answer` in the place of SQS. */
export async function serveSqs(
  answer: (call: Call) => Promise<Json>,
  clockOffsetMs = 0,
): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const { headers } = request;
    const { status = 500, body = {} } = await json(request)
      .then(async (input: Json) => {
        const action = String(headers['x-amz-target']).replace('AmazonSQS.', '');
        const queue = input.QueueName ?? input.QueueUrl?.split('/').at(-1) ?? '';
        return { status: 200, body: await answer({ action, queue, input, headers }) };
      })
      .catch((refused) => refused);
    const date = new Date(Date.now() + clockOffsetMs).toUTCString();
    response.writeHead(status, { 'content-type': CONTENT_TYPE, date }).end(JSON.stringify(body));
  });
  // Node closes an idle connection after 5 s, which on a busy machine races with the client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `sqs://test:test@us-east-1?endpoint=http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
