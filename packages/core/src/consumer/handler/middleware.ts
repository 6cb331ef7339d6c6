import type { Context, Message } from './message.ts';
import { type Failed, HandlerMistake } from './outcome.ts';

/** Wraps the handler. It must call `next` once, which rejects if the handler fails. */
export type Middleware<T = undefined> = (message: Message<T>, context: Context, next: () => Promise<void>) => unknown;

type Step = (message: Message<unknown>, context: Context) => Promise<void>;

/**
 * The first middleware is the outermost. None can change how a message is settled: a failure of the handler stands,
 * whatever is caught or thrown around it. A middleware's own failure, such as a commit's, fails a run that had not failed.
 */
export function withMiddleware(middlewares: readonly Middleware<unknown>[], handle: Step): Step {
  return middlewares.reduceRight<Step>(
    (inner, middleware) => async (message, context) => {
      let called: Promise<void> | undefined;
      let innerFailure: Promise<Failed | undefined> | undefined;
      const next = (): Promise<void> => {
        // A second call runs nothing: repeating a handler is the policy's business.
        called ??= inner(message, context);
        innerFailure ??= failureOf(called);
        return called;
      };
      const own = await failureOf((async () => middleware(message, context, next))());
      const skipped = called ? undefined : new HandlerMistake('A middleware in "use" returned without calling next().');
      // A call that comes after the middleware has returned would run beside the message's retry.
      called ??= Promise.resolve();
      const failed = (await innerFailure) ?? own ?? (skipped && { error: skipped });
      if (failed) throw failed.error;
    },
    handle,
  );
}

function failureOf(promise: Promise<unknown>): Promise<Failed | undefined> {
  return promise.then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
}
