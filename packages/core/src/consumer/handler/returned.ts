import { Duplex, Readable } from 'node:stream';
import { isError } from '../../kit/is-error.ts';
import { isPlain } from '../../options.ts';
import { RetryableError } from '../../policy/errors.ts';
import { fieldOf } from '../../policy/thrown.ts';
import type { Message } from './message.ts';
import { type Failed, HandlerMistake, type Outcome } from './outcome.ts';

// What a handler's return value means. Returning acknowledges, and an arrow function often returns data by accident. But
// other libraries take a return value as a list of failures, or as work to start, and neither may be acknowledged.

const isFunction = (value: unknown, name: PropertyKey): boolean => typeof fieldOf(value, name) === 'function';
const hasOnly = (value: object, ...keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key));
const mistake = (message: string): Failed => ({ error: new HandlerMistake(message) });

/** What it is, if it is work that does nothing until someone starts it, or that nobody has waited for. */
function unfinishedWork(value: object): string | undefined {
  // `new Promise(setImmediate)` resolves to a built-in function, which is no work.
  if (typeof value === 'function') return String(value).includes('[native code]') ? undefined : 'a function';
  if (isFunction(value, 'next') && (isFunction(value, Symbol.iterator) || isFunction(value, Symbol.asyncIterator))) {
    return 'a generator';
  }
  if (fieldOf(value, Symbol.for('effect/Effect')) && fieldOf(value, '_op') !== 'Success') return 'an Effect';
  // Not any open stream: a logger may be one, and return itself from each call.
  if (value instanceof Readable && !(value instanceof Duplex) && value.readableFlowing === null)
    return 'an unread stream';
  if (!isFunction(value, 'subscribe')) return undefined;
  // A record may have a `subscribe` method among its data. An Observable has one and little else.
  const interop = ['@@observable', (Symbol as { observable?: symbol }).observable ?? 'pipe', 'pipe'];
  const named = String(fieldOf(value.constructor, 'name')).endsWith('Observable');
  const isObservable = named || hasOnly(value, 'subscribe') || interop.some((name) => isFunction(value, name));
  return isObservable ? 'an Observable' : undefined;
}

/** Exactly what `Promise.allSettled` makes. An order whose `status` is `'fulfilled'` has other fields too. */
function isSettled(value: unknown): value is PromiseSettledResult<unknown> {
  if (!isPlain(value)) return false;
  const status = fieldOf(value, 'status');
  if (status === 'fulfilled') return hasOnly(value, 'status', 'value');
  return status === 'rejected' && (hasOnly(value, 'status', 'reason') || isError(fieldOf(value, 'reason')));
}

function failureIn(value: unknown): Failed | undefined {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return undefined;
  if (isError(value)) return { error: value };
  if (isSettled(value)) return value.status === 'rejected' ? { error: value.reason } : failureIn(value.value);
  const work = unfinishedWork(value);
  if (work) return mistake(`The handler returned ${work}, so its work may not be done. Run that, and await its end.`);

  // The result types of Lambda, neverthrow, fp-ts, zod and the like.
  const error = fieldOf(value, 'error');
  const flaggedAsFailed = fieldOf(value, 'ok') === false || fieldOf(value, 'success') === false;
  if (fieldOf(fieldOf(value, 'batchItemFailures'), 'length')) return { error: reportedAsFailed() };
  if (fieldOf(value, '_tag') === 'Left') return { error: fieldOf(value, 'left') };
  if (isFunction(value, 'isErr') && (value as { isErr(): unknown }).isErr()) return { error };
  return isPlain(value) && (isError(error) || (flaggedAsFailed && error != null)) ? { error } : undefined;
}

const reportedAsFailed = (): Error => new RetryableError('The handler named this message in batchItemFailures.');

/** Acknowledging before these have ended would lose the messages whose work is still to fail. */
async function awaitEach(items: unknown[]): Promise<unknown[]> {
  return items.some((item) => isFunction(item, 'then')) ? Promise.allSettled(items) : items;
}

/** Rejects with the failure that `handle`'s return value names, if it names one. */
export async function checkReturned(value: unknown): Promise<void> {
  for (const item of Array.isArray(value) ? await awaitEach(value) : [value]) {
    const failed = failureIn(item);
    if (failed) throw failed.error;
  }
}

const ONE_EACH = 'Return nothing if all succeeded, or else what Promise.allSettled gives for one promise a message.';

/** An outcome for each message of a batch. It throws where a guess could acknowledge a message that failed. */
export async function outcomesOf(batch: readonly Message<unknown>[], value: unknown): Promise<Outcome[]> {
  const all = (outcome: Outcome = 'succeeded'): Outcome[] => batch.map(() => outcome);
  const reported = fieldOf(value, 'batchItemFailures');
  if (Array.isArray(reported)) {
    const ids = new Set(reported.map((item) => fieldOf(item, 'itemIdentifier')));
    if ([...ids].some((id) => !batch.some((message) => message.id === id))) {
      throw new HandlerMistake(`Each itemIdentifier in batchItemFailures must be the id of a message in the batch.`);
    }
    return batch.map(({ id }) => (ids.has(id) ? { error: reportedAsFailed() } : 'succeeded'));
  }
  if (!Array.isArray(value) && !(value instanceof Set)) {
    for (const [name, inner] of isPlain(value) ? Object.entries(value) : []) {
      const named = Array.isArray(inner) ? namedIn(batch, inner) : 0;
      if (named > 0 && (named < batch.length || /fail|error|reject|retr/i.test(name))) throw ambiguous(named, batch);
    }
    return all(failureIn(value));
  }

  const items = await awaitEach([...value]);
  const named = namedIn(batch, items);
  if (named < batch.length && (named > 0 || (items.length === 0 && value.constructor.name.match(/^(Array|Set)$/)))) {
    throw ambiguous(named, batch);
  }
  const outcomes = items.map((item): Outcome => failureIn(item) ?? 'succeeded');
  if (items.length === batch.length) return outcomes;
  if (!items.some(isSettled) && outcomes.every((outcome) => outcome === 'succeeded')) return all();
  throw new HandlerMistake(`handleBatch returned ${items.length} results for ${batch.length} messages. ${ONE_EACH}`);
}

/** How many of the batch's messages the items name, as themselves or by their ids. */
function namedIn(batch: readonly Message<unknown>[], items: unknown[]): number {
  const named = new Set(items);
  const byId = items.every((item) => typeof item === 'string');
  return batch.filter((message) => named.has(byId ? message.id : message)).length;
}

/** To some libraries such a list is of the messages that succeeded, and to others of those that failed. */
function ambiguous(named: number, batch: readonly unknown[]): HandlerMistake {
  return new HandlerMistake(
    `handleBatch returned a list with ${named} of its ${batch.length} messages, which does not say which succeeded. ${ONE_EACH}`,
  );
}
