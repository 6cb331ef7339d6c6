import { RedeliverError } from '../errors.ts';
import { fieldOf } from '../policy/errors.ts';
import { decoderFor } from './decoding.ts';
import type { JobMessage } from './message.ts';
import type { ConsumeOptions, Context } from './options.ts';
import type { Outcome } from './run.ts';

/** Calls the user's code. It resolves to an outcome for each message, or to anything else if all succeeded. */
export type Invoke = (messages: JobMessage[], context: Context) => unknown;

export class Outcomes {
  readonly each: Outcome[];

  constructor(each: Outcome[]) {
    this.each = each;
  }
}

export function invokerFor(options: ConsumeOptions<unknown>): Invoke {
  const decode = decoderFor(options);
  if (options.handle) {
    const handle = options.handle.bind(options);
    if (!decode) return (messages, context) => handle(messages[0] as JobMessage, context);
    return (messages, context) =>
      decode(messages[0] as JobMessage).then(() => handle(messages[0] as JobMessage, context));
  }
  return async (messages, context) => {
    const results = await Promise.allSettled(messages.map((message) => decode?.(message)));
    const decoded = results.flatMap((result, index) => (result.status === 'fulfilled' ? [index] : []));
    const batch = decoded.map((index) => messages[index] as JobMessage);
    const handled = batch.length > 0 ? await resultsOf(batch.length, () => options.handleBatch?.(batch, context)) : [];
    for (const [at, index] of decoded.entries()) results[index] = handled[at] as PromiseSettledResult<undefined>;
    return new Outcomes(
      results.map((result) => (result.status === 'fulfilled' ? 'succeeded' : { error: result.reason })),
    );
  };
}

async function resultsOf(count: number, handleBatch: () => unknown): Promise<PromiseSettledResult<unknown>[]> {
  try {
    const returned = await handleBatch();
    const settled = (result: unknown): boolean =>
      ['fulfilled', 'rejected'].includes(fieldOf(result, 'status') as string);
    if (!Array.isArray(returned) || !returned.some(settled)) return new Array(count).fill({ status: 'fulfilled' });
    if (returned.length === count && returned.every(settled)) return returned;
    // Guessing which messages the results are for could acknowledge one that failed.
    throw new RedeliverError(
      'CALLBACK_FAILED',
      `handleBatch must return one result for each of its ${count} messages.`,
    );
  } catch (reason) {
    return new Array(count).fill({ status: 'rejected', reason });
  }
}
