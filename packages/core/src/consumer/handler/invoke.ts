import { AsyncResource } from 'node:async_hooks';
import { describe, type ErrorInfo, isErrorInfo } from '../../envelope/error-info.ts';
import { RedeliverError } from '../../errors.ts';
import type { Scrub } from '../../secrets.ts';
import type { Events } from '../events.ts';
import type { Job } from '../job.ts';
import type { By, ConsumeOptions } from '../options.ts';
import { decoderFor, openNotification } from './decoding.ts';
import { JobMessage } from './job-message.ts';
import type { Context, Message } from './message.ts';
import { withMiddleware } from './middleware.ts';
import type { Outcome } from './outcome.ts';
import { checkReturned, outcomesOf } from './returned.ts';
import { BatchOutcomes, type Handler } from './run.ts';

/** All of the user's code, as the rest of the consumer calls it. */
export function handlerFor(options: ConsumeOptions<unknown>, events: Events): Handler {
  const unwrap = options.unwrap && openNotification;
  const messageOf = (job: Job, attempt = job.attempts + 1): JobMessage =>
    new JobMessage(job, job.owner.open.route.source, attempt, unwrap);
  const failed = (message: string, cause: unknown): void =>
    events.report(new RedeliverError('CALLBACK_FAILED', message, { cause }));
  return {
    scope: new AsyncResource('RedeliverConsumer', { requireManualDestroy: true }),
    messageOf,
    invoke: options.handle ? invokeOne(options) : invokeBatch(options),

    valueBy: (by: By) => (job) => {
      try {
        return String(by(messageOf(job)) ?? '');
      } catch (cause) {
        failed('A "by" function threw, so the message counts as having no value.', cause);
        return '';
      }
    },

    describe(thrown: unknown, scrub: Scrub, withStack: boolean): ErrorInfo {
      const error = describe(thrown, scrub, withStack || options.redact !== undefined);
      if (!options.redact) return error;
      const { name } = error;
      try {
        const result = options.redact(error);
        if (isErrorInfo(result)) return result;
        throw new TypeError('It must return an object with a name and a message.');
      } catch (cause) {
        // The rest is what it was meant to remove.
        failed(`redact failed, so only the error's name was stored.`, cause);
        return { name, message: '' };
      }
    },
  };
}

function invokeOne(options: ConsumeOptions<unknown>): Handler['invoke'] {
  const decode = decoderFor(options);
  const own = (options.handle as NonNullable<typeof options.handle>).bind(options);
  const checked = async (message: Message<unknown>, context: Context): Promise<void> => {
    context.signal.throwIfAborted();
    await checkReturned(await own(message, context));
  };
  const handle = options.use?.length ? withMiddleware(options.use, checked) : own;
  if (!decode) return (messages, context) => handle(messages[0] as JobMessage, context);
  // A run that timed out or was stopped while it decoded must not reach the handler, beside its own retry.
  return (messages, context, run) =>
    decode(messages[0] as JobMessage).then(() => run.ended || handle(messages[0] as JobMessage, context));
}

function invokeBatch(options: ConsumeOptions<unknown>): Handler['invoke'] {
  const decode = decoderFor(options);
  const handleAll = async (given: JobMessage[], context: Context): Promise<Outcome[]> => {
    const batch = [...given];
    try {
      const returned = await options.handleBatch?.(batch, context);
      if (returned === undefined) return given.map(() => 'succeeded');
      // A handler that has sorted its batch, as to take locks in one order, answers in that order.
      const places = new Map(batch.map((message, index) => [message, index]));
      if (batch.length !== given.length || !given.every((message) => places.has(message))) {
        return await outcomesOf(given, returned);
      }
      const outcomes = await outcomesOf(batch, returned);
      return given.map((message) => outcomes[places.get(message) as number] as Outcome);
    } catch (error) {
      return given.map(() => ({ error }));
    }
  };
  if (!decode) return async (messages, context) => new BatchOutcomes(await handleAll(messages, context));
  return async (messages, context, run) => {
    const decoded = await Promise.allSettled(messages.map((message) => decode(message)));
    if (run.ended) return undefined;
    const given = messages.filter((_, index) => decoded[index]?.status === 'fulfilled');
    const handled = (given.length > 0 ? await handleAll(given, context) : []).values();
    return new BatchOutcomes(
      decoded.map((each) => (each.status === 'fulfilled' ? (handled.next().value as Outcome) : { error: each.reason })),
    );
  };
}
