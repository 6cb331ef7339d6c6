import type { Reason, WhereFields } from '@redeliver/core';
import { type Command, Option } from 'commander';
import { addGroup, repeated, wholeNumber } from './flags.ts';

export interface FilterFlags {
  readonly id?: string[];
  readonly key?: string[];
  readonly reason?: Reason[];
  readonly name?: string[];
  readonly code?: string[];
  readonly message?: string;
  readonly text?: string;
  readonly since?: string;
  readonly until?: string;
  readonly limit?: number;
}

export function withFilters(command: Command): Command {
  return addGroup(
    command,
    'Which messages (repeat --id, --key, --reason, --name or --code to match any of the values):',
    [
      new Option('--id <id>', 'with this id').argParser(repeated),
      new Option('--key <key>', 'with this key').argParser(repeated),
      new Option('--reason <reason>', 'such as exhausted or non-retryable').argParser(repeated),
      new Option('--name <name>', 'whose error, or a cause of it, has this name').argParser(repeated),
      new Option('--code <code>', 'whose error, or a cause of it, has this code').argParser(repeated),
      new Option('--message <text>', "whose error's message has this text, or this pattern from summary"),
      new Option('--text <text>', 'with this text in the body, a header, the error or a cause'),
      new Option('--since <time>', 'that failed at or after 2027-01-31T09:00Z, or within 2h'),
      new Option('--until <time>', 'that failed before then'),
      new Option('--limit <n>', 'no more than this many').argParser(wholeNumber),
    ],
  );
}

export interface Selection {
  readonly where?: WhereFields;
  readonly limit: number | undefined;
}

export function selectionOf(flags: FilterFlags): Selection {
  const { id: ids, key: keys, reason, name, code, message, text, since, until, limit } = flags;
  const given = Object.entries({ ids, keys, reason, name, code, message, text, since, until }).filter(
    ([, value]) => value !== undefined,
  );
  // Core refuses `where: {}` in a redrive or a purge, so with no filter flags `where` is left out.
  return { ...(given.length > 0 && { where: Object.fromEntries(given) }), limit };
}
