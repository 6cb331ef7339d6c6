import { DeadLetter, type Moved, type MoveOptions, type ReadOptions, toExportLine } from '@redeliver/core';
import { type Actor, audit } from './audit.ts';
import type { ActionKind, Job, Started, Work } from './jobs.ts';
import { problemOf, Refusal } from './refusal.ts';
import type { Confirmed, Redrive } from './requests.ts';
import { refOf } from './snapshot.ts';
import type { SubscriptionView } from './view.ts';

export type Chosen = readonly { readonly id: string; readonly ref: string }[];

/** Those messages and no others, whatever has arrived since. */
export function only<M extends { readonly id: string }>(
  rows: Chosen,
  refOf: (message: M) => string,
): (message: M) => boolean {
  const ids = new Set(rows.map(({ id }) => id));
  const refs = new Set(rows.map(({ ref }) => ref));
  return (message) => ids.has(message.id) && refs.has(refOf(message));
}

const onlyLetters = (rows: Chosen): ReadOptions => ({ where: only(rows, refOf), limit: rows.length });

/** Runs one of core's moves as a job's work, and records its progress and its result there. */
export function moving(run: (options: MoveOptions, job: Job) => Promise<Moved>): Work {
  return async (job, signal) => {
    const onWait = (): void => void Object.assign(job, { waiting: true });
    const onProgress: MoveOptions['onProgress'] = ({ moved, failed }) =>
      Object.assign(job, { done: moved, failed, waiting: false });
    const { moved, failed, failures, sentButPresent, partial } = await run({ signal, onWait, onProgress }, job);
    const error = (failures[0] ?? sentButPresent)?.error;
    // Once every message that was asked for is done, what else it could not see does not matter.
    const doubt = moved < job.total || job.inconclusiveCanaries ? partial : undefined;
    Object.assign(job, {
      done: moved,
      failed,
      sentButPresent: sentButPresent?.count,
      partial: doubt,
      problem: error && problemOf(error),
    });
  };
}

export function act(actor: Actor, kind: ActionKind, rows: Chosen, work: Work): Started {
  const started = actor.view.jobs.start(kind, rows.length, work);
  actor.view.action = started.job;
  audit(actor, started, rows);
  void started.ended.then(() => actor.view.health.counts.expire());
  return started;
}

/** Runs an action on letters, and brings the view up to date. */
function actOnLetters(actor: Actor, kind: ActionKind, rows: Chosen, work: Work): Started {
  const { view } = actor;
  const started = act(actor, kind, rows, work);
  const { job } = started;
  const takes = kind !== 'dry-run' && kind !== 'export';
  void started.ended.then(() => {
    if (job.done === job.total && !job.deadCanaries) {
      if (takes) view.snapshot.remove(new Set(rows.map(({ ref }) => ref)));
    }
    // Only the broker knows which of them are left.
    else if (job.state === 'done' || (takes && job.state === 'cancelled')) if (view.jobs.free) view.scan();
  });
  return started;
}

export function redrive(actor: Actor, request: Redrive): Job {
  const rows = actor.view.confirmed(request);
  const { dryRun, rate, canary, canaryWaitMs: canaryWait } = request;
  const work = moving(async (options, job) => {
    job.canary = canary && Math.min(canary, rows.length);
    const result = await actor.view.letters.redrive({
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
  return actOnLetters(actor, dryRun ? 'dry-run' : 'redrive', rows, work).job;
}

export function purge(actor: Actor, request: Confirmed): Job {
  const rows = actor.view.confirmed(request);
  const work = moving(async (options) => {
    const { purged, ...result } = await actor.view.letters.purge({
      ...onlyLetters(rows),
      ...options,
      includeUnowned: request.includeUnowned,
    });
    return { ...result, moved: purged };
  });
  return actOnLetters(actor, 'purge', rows, work).job;
}

function rowOf(view: SubscriptionView, ref: string): Chosen {
  const row = view.snapshot.rows.find((each) => each.ref === ref);
  if (!row)
    throw new Refusal(404, 'GONE', 'This letter is no longer in the view. It may have been redriven or purged.');
  return [row];
}

async function fetchLetter(
  view: SubscriptionView,
  rows: Chosen,
  signal: AbortSignal | undefined,
): Promise<DeadLetter | undefined> {
  for await (const letter of view.letters.list({ ...onlyLetters(rows), signal })) return letter;
  return undefined;
}

export function editAndRedrive(actor: Actor, ref: string, body: string): Job {
  const { view } = actor;
  const rows = rowOf(view, ref);
  const work = moving(async (options) => {
    const original = view.snapshot.letterOf(ref) ?? (await fetchLetter(view, rows, options.signal));
    const edits = original ? [new DeadLetter({ ...original.content, body: Buffer.from(body) }, original.failure)] : [];
    return view.letters.repair(edits, { ...options, where: only(rows, refOf) });
  });
  return actOnLetters(actor, 'edit', rows, work).job;
}

/** For a letter that the snapshot had no room for. */
export async function readLetter(view: SubscriptionView, ref: string): Promise<DeadLetter> {
  const rows = rowOf(view, ref);
  let reading: Promise<DeadLetter | undefined> | undefined;
  await view.jobs.start('read', 1, async (_, signal) => {
    reading = fetchLetter(view, rows, signal);
    await reading;
  }).ended;
  const letter = await reading;
  if (letter) return letter;
  if (view.jobs.free) view.scan();
  throw new Refusal(404, 'GONE', 'The broker did not list this letter. It may have been redriven or purged.');
}

/** It reads the broker, which alone knows what is still there, and no faster than the browser takes the letters. */
export function exportLetters(actor: Actor, request: Confirmed): ReadableStream<Uint8Array> {
  const { view } = actor;
  const rows = view.confirmed(request);
  let end = (): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      end = () => controller.terminate();
    },
  });
  const file = writable.getWriter();
  const { ended } = actOnLetters(actor, 'export', rows, async (job, signal) => {
    signal.addEventListener('abort', end);
    const listing = view.letters.list({ ...onlyLetters(rows), signal });
    for await (const letter of listing) {
      // A browser that goes away must not leave the letters held.
      await file.write(Buffer.from(`${toExportLine(letter)}\n`)).catch(() => view.jobs.cancel(job.id));
      signal.throwIfAborted();
      job.done++;
    }
    job.partial = listing.partial;
  });
  void ended.then(end);
  return readable;
}
