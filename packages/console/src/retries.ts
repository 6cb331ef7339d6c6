import type { WaitingRetry } from '@redeliver/core';
import { fingerprintOf } from '@redeliver/core/internal';
import { matchingRows, moveWork, startAction } from './actions.ts';
import type { ActionContext } from './audit.ts';
import type { Job } from './jobs.ts';
import type { RetryChoice } from './requests.ts';
import { type RowSummary, searchableText, summaryOf, toNeedle } from './text.ts';
import type { SubscriptionView } from './view.ts';

const MAX_RETRIES = 1000;

export interface RetryRow extends RowSummary {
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

/** Identifies one retry of one message. It changes when the message fails again. */
const refOf = ({ content, failure }: WaitingRetry): string =>
  fingerprintOf(content, `${failure.redrives} ${failure.attempts}`);

/** Nothing is cached, since a retry leaves the queue when it is due. */
export async function readRetries(
  view: SubscriptionView,
  text: string | undefined,
  signal: AbortSignal,
): Promise<RetryRows> {
  const needle = toNeedle(text);
  const where = (retry: WaitingRetry): boolean => !needle || searchableText(retry).includes(needle);
  const listing = view.retries.list({ where, limit: MAX_RETRIES + 1, signal });
  const rows: RetryRow[] = [];
  for await (const retry of listing) rows.push({ ...summaryOf(retry), ref: refOf(retry), dueAt: retry.dueAt });
  const more =
    rows.splice(MAX_RETRIES).length > 0
      ? 'These are the first 1,000. Search for others, or use "redeliver retries".'
      : undefined;
  return {
    at: Date.now(),
    rows: rows.sort((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0)),
    partial: more ?? listing.partial,
  };
}

export function changeRetries(
  context: ActionContext,
  method: 'runNow' | 'cancel',
  { retries: rows }: RetryChoice,
): Job {
  const work = moveWork((options) =>
    context.view.retries[method]({ ...options, where: matchingRows(rows, refOf), limit: rows.length }),
  );
  return startAction(context, method === 'runNow' ? 'run-retries' : 'cancel-retries', rows, work).job;
}
