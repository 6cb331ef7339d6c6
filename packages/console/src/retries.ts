import type { WaitingRetry } from '@redeliver/core';
import { fingerprintOf } from '@redeliver/core/internal';
import { act, moving, only } from './actions.ts';
import type { Actor } from './audit.ts';
import type { Job } from './jobs.ts';
import type { RetryChoice } from './requests.ts';
import { type Brief, briefOf, searchableText, toNeedle } from './text.ts';
import type { SubscriptionView } from './view.ts';

const MOST_RETRIES = 1000;

export interface RetryRow extends Brief {
  readonly ref: string;
  readonly dueAt: number | undefined;
}

export interface RetryRows {
  readonly at: number;
  /** Soonest first. */
  readonly rows: readonly RetryRow[];
  /** Why retries may be missing. */
  readonly partial: string | undefined;
}

/** Names one wait of one message: after another failure it is another retry. */
const refOf = ({ content, failure }: WaitingRetry): string =>
  fingerprintOf(content, `${failure.redrives} ${failure.attempts}`);

/** Retries leave by themselves, so each request reads the broker. */
export async function readRetries(
  view: SubscriptionView,
  text: string | undefined,
  signal: AbortSignal,
): Promise<RetryRows> {
  const needle = toNeedle(text);
  const where = (retry: WaitingRetry): boolean => !needle || searchableText(retry).includes(needle);
  const listing = view.retries.list({ where, limit: MOST_RETRIES + 1, signal });
  const rows: RetryRow[] = [];
  for await (const retry of listing) rows.push({ ...briefOf(retry), ref: refOf(retry), dueAt: retry.dueAt });
  const more =
    rows.splice(MOST_RETRIES).length > 0
      ? 'These are the first 1,000. Search for others, or use "redeliver retries".'
      : undefined;
  return {
    at: Date.now(),
    rows: rows.sort((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0)),
    partial: more ?? listing.partial,
  };
}

export function changeRetries(actor: Actor, method: 'runNow' | 'cancel', { retries: rows }: RetryChoice): Job {
  const work = moving((options) =>
    actor.view.retries[method]({ ...options, where: only(rows, refOf), limit: rows.length }),
  );
  return act(actor, method === 'runNow' ? 'run-retries' : 'cancel-retries', rows, work).job;
}
