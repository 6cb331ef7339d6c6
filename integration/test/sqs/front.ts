import { type Call, headersFor, type Json, post, serveSqs } from '../../src/sqs/server.ts';
import { endpointOf } from './bare.ts';

export { type Call, type Json, refusal } from '../../src/sqs/server.ts';

/** `pass` hands a call to the emulator. Throwing `refusal()` answers as SQS does with an error. */
export type Rule = (call: Call, pass: (input?: Json, action?: string) => Promise<Json>) => Promise<Json>;

/** Stands in front of an emulator, to record calls and to apply rules of SQS that it does not have. */
export async function startFront(
  url: string,
  rule: Rule = (_, pass) => pass(),
  { clockOffsetMs = 0, record = true } = {},
) {
  const calls: Call[] = [];
  const server = await serveSqs((call) => {
    if (record) calls.push(call);
    // moto tells the service and the region by the signature.
    const { authorization = '' } = call.headers;
    return rule(call, (input = call.input, action = call.action) =>
      post(endpointOf(url), { ...headersFor(action), authorization }, JSON.stringify(input)),
    );
  }, clockOffsetMs);
  return { ...server, calls };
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
