import { RedeliverError } from '../errors.ts';
import { checkFunction, checkKeys, toInteger, toSignal } from '../options.ts';
import type { FailedMessage } from './message.ts';
import { toMatcher, type WhereFields } from './where.ts';

export interface MoveProgress {
  /** Messages read, matching or not. */
  readonly scanned: number;
  readonly moved: number;
  readonly failed: number;
}

export interface SelectOptions<M> {
  readonly where?: WhereFields | ((message: M) => boolean) | undefined;
  /** The most matching messages. */
  readonly limit?: number | undefined;
  /** While listing, `moved` is the number of matches so far. */
  readonly onProgress?: ((progress: MoveProgress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Selection<M> {
  readonly matches: (message: M) => boolean;
  readonly limit: number;
  readonly signal: AbortSignal | undefined;
}

export function toSelection<M extends FailedMessage>(
  caller: string,
  options: SelectOptions<M>,
  now: number,
  otherKeys: readonly string[] = [],
): Selection<M> {
  checkKeys(caller, options, ['where', 'limit', 'signal', 'onProgress', ...otherKeys]);
  const { where, limit, signal, onProgress } = options;
  if (onProgress !== undefined) checkFunction('onProgress', onProgress);
  return {
    matches: toMatcher(where, now),
    limit: limit === undefined ? Number.POSITIVE_INFINITY : toInteger('limit', limit, 0),
    signal: toSignal(signal),
  };
}

/** For operations that move or delete. An empty `where` is refused: it is most likely an unset variable, and would match everything. */
export function toStrictSelection<M extends FailedMessage>(
  caller: string,
  options: SelectOptions<M>,
  now: number,
  otherKeys: readonly string[],
): Selection<M> {
  const selection = toSelection(caller, options, now, otherKeys);
  const { where = {} } = options;
  if (!('where' in options) || typeof where === 'function') return selection;
  const fields = Object.entries(where);
  const unset = fields.find(([, value]) => value === undefined)?.[0];
  if (fields.length > 0 && unset === undefined) return selection;
  const problem = unset ? `where.${unset} is undefined` : 'where is empty';
  const fix = 'Give it a value, or leave it out if that is what you mean.';
  throw new RedeliverError('INVALID_OPTION', `${problem}, which would widen ${caller} to other messages. ${fix}`);
}
