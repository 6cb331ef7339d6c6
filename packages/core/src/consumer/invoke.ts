import { RedeliverError } from '../errors.ts';
import { fieldOf } from '../policy/errors.ts';
import { decoderFor } from './decoding.ts';
import type { JobMessage } from './message.ts';
import type { ConsumeOptions, Context } from './options.ts';
import type { Outcome, Run } from './run.ts';

/** Calls the user's code. It resolves to an outcome for each message, or to anything else if all succeeded. */
export type Invoke = (messages: JobMessage[], context: Context, run: Run) => unknown;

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
    // A run that timed out or was stopped while it decoded must not reach the handler, beside its own retry.
    return (messages, context, run) =>
      decode(messages[0] as JobMessage).then(() => run.ended || handle(messages[0] as JobMessage, context));
  }
  const handleAll = async (given: JobMessage[], context: Context): Promise<Outcome[]> => {
    const batch = [...given];
    const outcomes = (await resultsOf(batch.length, () => options.handleBatch?.(batch, context))).map(outcomeOf);
    if (given.every((message, index) => message === batch[index])) return outcomes;
    // A handler that has sorted its batch, as to take locks in one order, answers in that order.
    const sorted = new Map(batch.map((message, index) => [message, outcomes[index] as Outcome]));
    const isSorted = batch.length === given.length && given.every((message) => sorted.has(message));
    return isSorted ? given.map((message) => sorted.get(message) as Outcome) : outcomes;
  };
  return async (messages, context, run) => {
    // It awaits even with nothing to decode, so that a handler is never called from within the scheduler's loop.
    const decoded = await Promise.allSettled(decode ? messages.map((message) => decode(message)) : []);
    if (run.ended) return;
    if (!decode) return new Outcomes(await handleAll(messages, context));
    const given = messages.filter((_, index) => decoded[index]?.status === 'fulfilled');
    const handled = (given.length > 0 ? await handleAll(given, context) : []).values();
    return new Outcomes(
      decoded.map((result) => (result.status === 'fulfilled' ? (handled.next().value as Outcome) : outcomeOf(result))),
    );
  };
}

const outcomeOf = (result: PromiseSettledResult<unknown>): Outcome =>
  result.status === 'fulfilled' ? 'succeeded' : { error: result.reason };
const isPromise = (value: unknown): boolean => typeof fieldOf(value, 'then') === 'function';
const isSettled = (value: unknown): boolean => ['fulfilled', 'rejected'].includes(fieldOf(value, 'status') as string);

async function resultsOf(count: number, handleBatch: () => unknown): Promise<PromiseSettledResult<unknown>[]> {
  try {
    let returned = await handleBatch();
    // Acknowledging now would lose the messages whose work is still to fail.
    if (Array.isArray(returned) && returned.some(isPromise)) returned = await Promise.allSettled(returned);
    if (!Array.isArray(returned) || !returned.some(isSettled)) return new Array(count).fill({ status: 'fulfilled' });
    if (returned.length === count && [...returned].every(isSettled)) return returned;
    // Guessing which messages the results are for could acknowledge one that failed.
    throw new RedeliverError(
      'CALLBACK_FAILED',
      `handleBatch must return one result for each of its ${count} messages.`,
    );
  } catch (reason) {
    return new Array(count).fill({ status: 'rejected', reason });
  }
}
