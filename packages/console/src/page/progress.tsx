import { useState } from 'react';
import type { Job } from '../jobs.ts';
import { Notice } from './components.tsx';
import { counted, number } from './format.ts';
import { useCommand } from './server.ts';

const VERBS: Record<Job['kind'], readonly [running: string, ended: string]> = {
  scan: ['Reading', 'Read'],
  refresh: ['Reading', 'Read'],
  read: ['Reading', 'Read'],
  export: ['Exporting', 'Exported'],
  'dry-run': ['Dry run', 'Dry run: would redrive'],
  redrive: ['Redriving', 'Redrove'],
  edit: ['Redriving', 'Edited and redrove'],
  purge: ['Purging', 'Purged'],
  'run-retries': ['Making due', 'Made due'],
  'cancel-retries': ['Cancelling retries', 'Cancelled'],
};

export const isRunning = (job: Job | undefined): boolean => job?.state === 'running' || job?.state === 'cancelling';

function outcomeOf(job: Job): string {
  const { kind, state, done, failed, total, sentButPresent = 0, deadCanaries, inconclusiveCanaries, problem } = job;
  const partial = deadCanaries ? undefined : job.partial;
  const missing = state === 'done' && !problem && !job.partial ? total - done - failed : 0;
  const all = kind.endsWith('retries') ? counted(total, 'retry', 'retries') : counted(total);
  return [
    inconclusiveCanaries && 'Inconclusive.',
    `${VERBS[kind][1]} ${done === total ? '' : `${number(done)} of `}${all}.`,
    state === 'cancelled' && 'Cancelled.',
    deadCanaries && `${counted(deadCanaries, 'canary letter')} came back dead, so no more were sent.`,
    failed > 0 && `${number(failed)} failed, and stayed in the queue.`,
    sentButPresent > 0 && `${number(sentButPresent)} were sent, but are still in the queue too.`,
    missing > 0 && `The broker no longer has the other ${number(missing)}.`,
    partial,
    problem?.message,
    state === 'failed' && done > 0 && 'Read the letters again to see what is left.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The running action, or how the last one ended. */
export function Progress({ subscription, job }: { subscription: string; job: Job }) {
  const cancel = useCommand('cancel', subscription);
  const [dismissed, setDismissed] = useState(sessionStorage.getItem('redeliver-dismissed') === job.id);
  const { kind, state, done, total, canary, problem, deadCanaries } = job;
  if (isRunning(job)) {
    const verb = kind === 'redrive' && done === canary ? 'Watching the canaries' : VERBS[kind][0];
    return (
      <Notice tone="plain">
        <span>
          <b>{job.waiting ? 'Waiting for another operation to end' : verb}</b> {number(done)} of {number(total)}
        </span>
        <progress value={done} max={total} aria-label="Progress" />
        <button type="button" disabled={state === 'cancelling'} onClick={() => cancel.mutate({ job: job.id })}>
          {state === 'cancelling' ? 'Cancelling…' : 'Cancel'}
        </button>
      </Notice>
    );
  }
  if (dismissed) return null;
  const dismiss = (): void => {
    sessionStorage.setItem('redeliver-dismissed', job.id);
    setDismissed(true);
  };
  return (
    <Notice tone={problem || deadCanaries ? 'bad' : done < total || job.inconclusiveCanaries ? 'warn' : 'good'}>
      <p>{outcomeOf(job)}</p>
      <button type="button" className="quiet" aria-label="Dismiss" onClick={dismiss}>
        ✕
      </button>
    </Notice>
  );
}
