// The only file that reaches into the AWS SDK's middleware and resolved configuration.
// integration/test/sqs/fast-path.test.ts fails if the SDK comes to send or return something else than this does.
import { hash } from 'node:crypto';
import type { GetQueueAttributesCommand, Message, SendMessageBatchRequest, SQSClient } from '@aws-sdk/client-sqs';
import type { HttpPool, HttpRequest, HttpResponse } from './http.ts';

/** The calls that are made for every message. Their inputs and outputs are plain JSON, but for binary attributes. */
const COMMANDS = /^(ReceiveMessage|(SendMessage|DeleteMessage|ChangeMessageVisibility)Batch)Command$/;
const JSON_PROTOCOL = 'application/x-amz-json-1.0';
/** The headers that are the same in every request of one command. */
const FIXED_HEADERS = ['host', 'content-type', 'user-agent', 'x-amz-target', 'x-amzn-query-mode'];

/**
 * Most of the SDK's CPU time for a call goes into working out the same endpoint, auth scheme and headers again. So once
 * a command has succeeded, its later calls reuse that request with a new body. The SDK's signer still signs each, with
 * the SDK's credentials and clock correction, and the SDK still parses every error.
 */
export function useFastPath(client: SQSClient, pool: HttpPool): void {
  const templates = new Map<string | undefined, HttpRequest>();
  /** By a call's input, an error response that is on its way to the SDK's parser. */
  const errors = new WeakMap<object, HttpResponse>();
  /** It asks the client's provider for credentials at each request. */
  let signer: Awaited<ReturnType<SQSClient['config']['signer']>> | undefined;

  async function post(template: HttpRequest, input: object): Promise<HttpResponse> {
    const body = Buffer.from(JSON.stringify(input));
    const headers = {
      ...template.headers,
      'content-length': `${body.length}`,
      'x-amz-content-sha256': hash('sha256', body),
    };
    signer ??= await client.config.signer();
    const signingDate = new Date(Date.now() + client.config.systemClockOffset);
    return pool.send(await signer.sign({ ...template, headers, body }, { signingDate }));
  }

  client.middlewareStack.add(
    (next, context) => async (call) => {
      const template = templates.get(context.commandName);
      if (!template || hasBinary(call.input as SendMessageBatchRequest)) return next(call);
      const response = await post(template, call.input);
      if (response.statusCode === 200) return { response, output: outputOf(response) };
      errors.set(call.input, response);
      return next(call);
    },
    { name: 'redeliverFastPath', step: 'initialize', priority: 'high' },
  );

  // The last middleware before the SDK's HTTP handler.
  client.middlewareStack.add(
    (next, context) => async (call) => {
      const error = errors.get(call.input);
      if (error && errors.delete(call.input)) return { response: error };
      const result = await next(call);
      const request = call.request as HttpRequest;
      const isJson = COMMANDS.test(context.commandName ?? '') && request.headers['content-type'] === JSON_PROTOCOL;
      if (isJson && (result.response as HttpResponse).statusCode === 200) {
        templates.set(context.commandName, templateOf(request));
      }
      return result;
    },
    { name: 'redeliverTemplates', step: 'deserialize', priority: 'low' },
  );
}

function templateOf({ method, protocol, hostname, port, path, headers }: HttpRequest): HttpRequest {
  const fixed = Object.entries(headers).filter(([name]) => FIXED_HEADERS.includes(name));
  return { method, protocol, hostname, port, path, headers: Object.fromEntries(fixed) };
}

function hasBinary({ Entries = [] }: SendMessageBatchRequest): boolean {
  return Entries.some(({ MessageAttributes: all }) => all && Object.values(all).some((each) => each.BinaryValue));
}

function outputOf({ statusCode, headers, body }: HttpResponse): { $metadata: object } {
  const output = JSON.parse(body.toString() || '{}');
  for (const message of (output.Messages ?? []) as Message[]) {
    dropNulls(message);
    for (const attribute of Object.values(message.MessageAttributes ?? {})) {
      dropNulls(attribute);
      const binary: unknown = attribute.BinaryValue;
      if (typeof binary === 'string') attribute.BinaryValue = new Uint8Array(Buffer.from(binary, 'base64'));
    }
  }
  output.$metadata = { httpStatusCode: statusCode, requestId: headers['x-amzn-requestid'] };
  return output;
}

/** The protocol lets a server write `null` for a missing field, and the SDK leaves those out. */
function dropNulls<T extends object>(fields: T): void {
  for (const name in fields) if (fields[name] === null) delete fields[name];
}

/** Has `command` report the `Date` header of its response. Such a command must not be sent through the middleware cache. */
export function onDateHeader(command: GetQueueAttributesCommand, report: (date: string | undefined) => void): void {
  command.middlewareStack.add(
    (next) => async (call) => {
      const result = await next(call);
      report((result.response as HttpResponse).headers.date);
      return result;
    },
    { step: 'deserialize' },
  );
}
