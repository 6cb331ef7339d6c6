import type { ReadOptions, Reason } from '@redeliver/core';
import { type Command, Option } from 'commander';
import { addGroup, repeated, wholeNumber } from './flags.ts';

export interface FilterFlags {
  readonly id?: string[];
  readonly reason?: Reason[];
  readonly name?: string[];
  readonly code?: string[];
  readonly message?: string;
  readonly since?: string;
  readonly until?: string;
  readonly limit?: number;
}

export function withFilters(command: Command): Command {
  return addGroup(command, 'Which letters (repeat one of the first four for "or"):', [
    new Option('--id <id>', 'with this id').argParser(repeated),
    new Option('--reason <reason>', 'such as exhausted or non-retryable').argParser(repeated),
    new Option('--name <name>', 'whose error, or a cause of it, has this name').argParser(repeated),
    new Option('--code <code>', 'whose error, or a cause of it, has this code').argParser(repeated),
    new Option('--message <text>', "whose error's message has this text, or this pattern from summary"),
    new Option('--since <time>', 'that failed at or after 2027-01-31T09:00Z, or within 2h'),
    new Option('--until <time>', 'that failed before then'),
    new Option('--limit <n>', 'no more than this many').argParser(wholeNumber),
  ]);
}

export function selectionOf(flags: FilterFlags): ReadOptions {
  const { id: ids, reason, name, code, message, since, until, limit } = flags;
  return { where: { ids, reason, name, code, message, since, until }, limit };
}
