import { counts, type DeadLetters, deadLetters, type Listing, type ReadOptions } from '@redeliver/core';
import { type Command, Option } from 'commander';
import type { CommandContext } from '../context.ts';
import { type FilterFlags, withFilters } from '../filters.ts';
import type { OutputFlags } from '../flags.ts';
import { labelOf, type SubscriptionFlags, subscriptionCommand, type Target } from '../subscriptions.ts';
import { formatCount } from '../terminal/text.ts';

export type LetterFlags = SubscriptionFlags & FilterFlags & OutputFlags;

export const unownedOption = (): Option =>
  new Option('--include-unowned', 'in a shared queue, also take letters of unknown owner');

/** A command that selects letters or retries. */
export function lettersCommand(parent: Command, name: string, description: string): Command {
  return withFilters(subscriptionCommand(parent, name, description));
}

export const lettersOf = ({ broker, subscription }: Target): DeadLetters => deadLetters(broker, subscription);

/** The broker's count of dead letters, as the total of a progress bar. */
export function queueLength({ broker, subscription }: Target): () => Promise<number> {
  return async () => (await counts(broker, subscription)).deadLetters;
}

/** Prints a line for each item as it arrives. `noun` names an item in the message for an empty listing. */
export async function printListing<T>(
  context: CommandContext,
  target: Target,
  listing: Listing<T>,
  { json, noun, lineOf }: OutputFlags & { noun: string; lineOf(item: T): string },
): Promise<void> {
  const { terminal, signal } = context;
  let empty = true;
  for await (const item of listing) {
    if (terminal.closed || signal.aborted) return;
    empty = false;
    await terminal.print(lineOf(item));
  }
  if (empty && !json && listing.partial === undefined) terminal.log(`No ${noun} of ${labelOf(target)} matches.`);
  context.reportPartial(listing.partial);
}

/** Runs `read` with a progress bar and the Ctrl-C signal. */
export function readWithProgress<T>(
  context: CommandContext,
  target: Target,
  read: (options: ReadOptions) => Promise<T>,
): Promise<T> {
  const { terminal, signal } = context;
  return terminal.progress(queueLength(target), (advance) =>
    read({ signal, onProgress: ({ scanned }) => advance(scanned, `${formatCount(scanned)} read`) }),
  );
}
