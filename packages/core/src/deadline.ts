import { setMaxListeners } from 'node:events';
import { RedeliverError } from './errors.ts';
import { formatMs } from './options.ts';

/** Stops waiting for a promise that cannot be cancelled. Its later rejection is ignored. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** A controller whose signal any number of waits may share. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Runs a call to a broker, and gives up when the time is over or `outer` aborts, whether or not the call does. */
export async function withDeadline<T>(
  timeoutMs: number,
  outer: AbortSignal | undefined,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = sharedController();
  const forward = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => {
    const message = `The broker did not answer within ${formatMs(timeoutMs)}. Check its address, and that it is running.`;
    controller.abort(new RedeliverError('BROKER_UNREACHABLE', message));
  }, timeoutMs);
  outer?.addEventListener('abort', forward);
  try {
    return await abortable(call(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', forward);
  }
}
