import { counts, type DeadLetters, deadLetters, type ReadOptions } from '@redeliver/core';
import { type Command, Option } from 'commander';
import { type FilterFlags, withFilters } from '../filters.ts';
import type { OutputFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import { type SubscriptionFlags, type Target, URL_ARGUMENT, withSubscription } from '../subscriptions.ts';
import { formatCount } from '../terminal/text.ts';

export type LetterFlags = SubscriptionFlags & FilterFlags & OutputFlags;

export const unownedOption = (): Option =>
  new Option('--include-unowned', 'in a shared queue, also take letters that do not say whose they are');

/** A command that selects letters or retries. */
export function lettersCommand(dlq: Command, name: string, description: string): Command {
  return withFilters(
    withSubscription(
      dlq
        .command(name)
        .description(description)
        .argument(...URL_ARGUMENT),
    ),
  );
}

export const lettersOf = ({ broker, subscription }: Target): DeadLetters => deadLetters(broker, subscription);

/** By the broker's own figure, for a progress bar. */
export function queueLength({ broker, subscription }: Target): () => Promise<number> {
  return async () => (await counts(broker, subscription)).deadLetters;
}

/** Reads through the queue under a progress bar, until Ctrl-C. */
export function reading<T>(session: Session, target: Target, read: (options: ReadOptions) => Promise<T>): Promise<T> {
  const { terminal, signal } = session;
  return terminal.progress(queueLength(target), (advance) =>
    read({ signal, onProgress: ({ scanned }) => advance(scanned, `${formatCount(scanned)} read`) }),
  );
}
