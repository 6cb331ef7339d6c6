import { DeadLetter, type MoveProgress, type ReadOptions, toExportLine } from '@redeliver/core';
import type { Desk } from './desk.ts';
import type { Job } from './lane.ts';
import { problemOf, Refusal } from './refusal.ts';
import type { Confirmed, Redrive } from './requests.ts';
import { refOf } from './snapshot.ts';

type Chosen = readonly { readonly ref: string }[];

/** Those letters and no others, whatever has arrived since. */
function only(rows: Chosen, signal?: AbortSignal): ReadOptions {
  const refs = new Set(rows.map(({ ref }) => ref));
  return { where: (letter) => refs.has(refOf(letter)), limit: rows.length, signal };
}

const progressOf =
  (job: Job) =>
  ({ moved, failed }: MoveProgress): void => {
    job.done = moved;
    job.failed = failed;
  };

/** Runs work that takes letters out of the queue, and brings the view up to date. */
function move(desk: Desk, kind: Job['kind'], rows: Chosen, work: Parameters<Desk['lane']['start']>[2]): Job {
  const { job, ended } = desk.lane.start(kind, rows.length, work);
  desk.action = job;
  if (kind === 'dry-run') return job;
  void ended.then(() => {
    desk.health.counts.expire();
    if (job.done === job.total && !job.deadCanaries) desk.snapshot.remove(new Set(rows.map(({ ref }) => ref)));
    // Only the broker knows which of them are left.
    else if (job.state !== 'failed' && desk.lane.free) desk.scan();
  });
  return job;
}

export function redrive(desk: Desk, request: Redrive): Job {
  const rows = desk.confirmed(request);
  const { dryRun, rate, canary } = request;
  return move(desk, dryRun ? 'dry-run' : 'redrive', rows, async (job, signal) => {
    job.canary = canary;
    const options = { ...only(rows, signal), dryRun, rate, canary, onProgress: progressOf(job) };
    const { moved, failed, failures, deadCanaries } = await desk.letters.redrive(options);
    const problem = failures[0] && problemOf(failures[0].error);
    Object.assign(job, { done: moved, failed, problem, deadCanaries: deadCanaries?.length });
  });
}

export function purge(desk: Desk, request: Confirmed): Job {
  const rows = desk.confirmed(request);
  return move(desk, 'purge', rows, async (job, signal) => {
    const options = { ...only(rows, signal), onProgress: progressOf(job) };
    const { purged, failed, failures } = await desk.letters.purge(options);
    Object.assign(job, { done: purged, failed, problem: failures[0] && problemOf(failures[0].error) });
  });
}

async function fetchLetter(desk: Desk, ref: string, signal: AbortSignal): Promise<DeadLetter> {
  for await (const letter of desk.letters.list(only([{ ref }], signal))) return letter;
  throw new Refusal(404, 'GONE', 'The broker did not list this letter. It may have been redriven or purged.');
}

export function editAndRedrive(desk: Desk, ref: string, body: string): Job {
  const rows = desk.snapshot.rows.filter((row) => row.ref === ref);
  if (rows.length === 0) throw new Refusal(404, 'GONE', 'This letter is no longer in the view.');
  return move(desk, 'edit', rows, async (job, signal) => {
    const { content, failure } = await fetchLetter(desk, ref, signal);
    signal.throwIfAborted();
    // Send first, and take no signal from here on: a crash in between leaves the original instead of losing both.
    const edited = new DeadLetter({ ...content, body: Buffer.from(body) }, failure);
    const { failures } = await desk.letters.import([edited], { redrive: true });
    if (failures[0]) throw failures[0].error;
    job.partial = 'The edited message was sent, but the original may still be a dead letter.';
    job.done = (await desk.letters.purge(only(rows))).purged;
    if (job.done === job.total) job.partial = undefined;
  });
}

/** For a letter that the snapshot had no room for. */
export async function readLetter(desk: Desk, ref: string): Promise<DeadLetter> {
  let reading: Promise<DeadLetter> | undefined;
  await desk.lane.start('read', 1, async (_, signal) => {
    reading = fetchLetter(desk, ref, signal);
    await reading;
  }).ended;
  return reading as Promise<DeadLetter>;
}

/** It reads the broker only if the snapshot lacks some of the letters, and no faster than the browser takes them. */
export function exportLetters(desk: Desk, request: Confirmed): ReadableStream<Uint8Array> {
  const rows = desk.confirmed(request);
  const kept = rows.map(({ ref }) => desk.snapshot.lineOf(ref)).filter((line) => line !== undefined);
  let end = (): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      end = () => controller.terminate();
    },
  });
  const file = writable.getWriter();
  const { job, ended } = desk.lane.start('export', rows.length, async (job, signal) => {
    signal.addEventListener('abort', end);
    for await (const each of kept.length === rows.length ? kept : desk.letters.list(only(rows, signal))) {
      const line = typeof each === 'string' ? each : toExportLine(each);
      // A browser that goes away must not leave the letters held.
      await file.write(Buffer.from(`${line}\n`)).catch(() => desk.lane.cancel());
      signal.throwIfAborted();
      job.done++;
    }
  });
  desk.action = job;
  void ended.then(end);
  return readable;
}
