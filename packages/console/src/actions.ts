import { DeadLetter, type Moved, type MoveOptions, type ReadOptions, toExportLine } from '@redeliver/core';
import { type ActionContext, audit } from './audit.ts';
import { problemOf, RequestError } from './errors.ts';
import type { ActionKind, Job, Started, Work } from './jobs.ts';
import type { Confirmed, Redrive } from './requests.ts';
import { refOf } from './snapshot.ts';
import type { SubscriptionView } from './view.ts';

/** The rows that an action applies to. */
export type SelectedRows = readonly { readonly id: string; readonly ref: string }[];

/** A `where` predicate for exactly these rows. The id is compared first, since `refOf` hashes the whole message. */
export function matchingRows<M extends { readonly id: string }>(
  rows: SelectedRows,
  refOf: (message: M) => string,
): (message: M) => boolean {
  const ids = new Set(rows.map(({ id }) => id));
  const refs = new Set(rows.map(({ ref }) => ref));
  return (message) => ids.has(message.id) && refs.has(refOf(message));
}

const onlyLetters = (rows: SelectedRows): ReadOptions => ({ where: matchingRows(rows, refOf), limit: rows.length });

/** Runs one of core's moves as a job's work, and records its progress and its result there. */
export function moveWork(run: (options: MoveOptions, job: Job) => Promise<Moved>): Work {
  return async (job, signal) => {
    const onWait = (): void => void Object.assign(job, { waiting: true });
    const onProgress: MoveOptions['onProgress'] = ({ moved, failed }) =>
      Object.assign(job, { done: moved, failed, waiting: false });
    const { moved, failed, failures, sentButPresent, partial } = await run({ signal, onWait, onProgress }, job);
    const error = (failures[0] ?? sentButPresent)?.error;
    // If every selected message was moved, it does not matter that the scan missed others.
    const incomplete = moved < job.total || job.inconclusiveCanaries;
    Object.assign(job, {
      done: moved,
      failed,
      sentButPresent: sentButPresent?.count,
      partial: incomplete ? partial : undefined,
      problem: error && problemOf(error),
    });
  };
}

/** Starts a job that is audited, and shown on the page as the current action. */
export function startAction(context: ActionContext, kind: ActionKind, rows: SelectedRows, work: Work): Started {
  const started = context.view.jobs.start(kind, rows.length, work);
  context.view.action = started.job;
  audit(context, started, rows);
  void started.ended.then(() => context.view.health.counts.expire());
  return started;
}

/** Runs an action on letters, and brings the view up to date. */
function actOnLetters(context: ActionContext, kind: ActionKind, rows: SelectedRows, work: Work): Started {
  const { view } = context;
  const started = startAction(context, kind, rows, work);
  const { job } = started;
  const removes = kind !== 'dry-run' && kind !== 'export';
  void started.ended.then(() => {
    if (job.done === job.total && !job.deadCanaries) {
      if (removes) view.snapshot.remove(new Set(rows.map(({ ref }) => ref)));
      return;
    }
    // The job did not reach every row, and only the broker knows which are left.
    const outdated = job.state === 'done' || (removes && job.state === 'cancelled');
    if (outdated && view.jobs.free) view.scan();
  });
  return started;
}

export function redrive(context: ActionContext, request: Redrive): Job {
  const rows = context.view.confirmed(request);
  const { dryRun, rate, canary, canaryWaitMs: canaryWait } = request;
  const work = moveWork(async (options, job) => {
    job.canary = canary && Math.min(canary, rows.length);
    const result = await context.view.letters.redrive({
      ...onlyLetters(rows),
      ...options,
      dryRun,
      rate,
      canary,
      canaryWait,
      includeUnowned: request.includeUnowned,
    });
    job.deadCanaries = result.deadCanaries?.length;
    job.inconclusiveCanaries = result.inconclusiveCanaries?.length;
    return result;
  });
  return actOnLetters(context, dryRun ? 'dry-run' : 'redrive', rows, work).job;
}

export function purge(context: ActionContext, request: Confirmed): Job {
  const rows = context.view.confirmed(request);
  const work = moveWork(async (options) => {
    const { purged, ...result } = await context.view.letters.purge({
      ...onlyLetters(rows),
      ...options,
      includeUnowned: request.includeUnowned,
    });
    return { ...result, moved: purged };
  });
  return actOnLetters(context, 'purge', rows, work).job;
}

function rowOf(view: SubscriptionView, ref: string): SelectedRows {
  const row = view.snapshot.rows.find((each) => each.ref === ref);
  if (!row)
    throw new RequestError(404, 'GONE', 'This letter is no longer in the view. It may have been redriven or purged.');
  return [row];
}

async function fetchLetter(
  view: SubscriptionView,
  rows: SelectedRows,
  signal: AbortSignal | undefined,
): Promise<DeadLetter | undefined> {
  for await (const letter of view.letters.list({ ...onlyLetters(rows), signal })) return letter;
  return undefined;
}

export function editAndRedrive(context: ActionContext, ref: string, body: string): Job {
  const { view } = context;
  const rows = rowOf(view, ref);
  const work = moveWork(async (options) => {
    const original = view.snapshot.letterOf(ref) ?? (await fetchLetter(view, rows, options.signal));
    const edits = original ? [new DeadLetter({ ...original.content, body: Buffer.from(body) }, original.failure)] : [];
    return view.letters.repair(edits, { ...options, where: matchingRows(rows, refOf) });
  });
  return actOnLetters(context, 'edit', rows, work).job;
}

/** Fetches from the broker a letter that the snapshot holds only as a row. */
export async function readLetter(view: SubscriptionView, ref: string): Promise<DeadLetter> {
  const rows = rowOf(view, ref);
  let fetching: Promise<DeadLetter | undefined> | undefined;
  await view.jobs.start('read', 1, async (_, signal) => {
    fetching = fetchLetter(view, rows, signal);
    await fetching;
  }).ended;
  const letter = await fetching;
  if (letter) return letter;
  if (view.jobs.free) view.scan();
  throw new RequestError(404, 'GONE', 'The broker did not list this letter. It may have been redriven or purged.');
}

/** Streams from the broker, since the snapshot may be out of date, and no faster than the browser downloads. */
export function exportLetters(context: ActionContext, request: Confirmed): ReadableStream<Uint8Array> {
  const { view } = context;
  const rows = view.confirmed(request);
  let end = (): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      end = () => controller.terminate();
    },
  });
  const file = writable.getWriter();
  const { ended } = actOnLetters(context, 'export', rows, async (job, signal) => {
    signal.addEventListener('abort', end);
    const listing = view.letters.list({ ...onlyLetters(rows), signal });
    for await (const letter of listing) {
      // If the browser disconnects, cancel: an open listing hides letters from other readers.
      await file.write(Buffer.from(`${toExportLine(letter)}\n`)).catch(() => view.jobs.cancel(job.id));
      signal.throwIfAborted();
      job.done++;
    }
    job.partial = listing.partial;
  });
  void ended.then(end);
  return readable;
}
