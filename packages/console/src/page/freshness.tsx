import type { Letters } from '../api.ts';
import { EmptyState, ErrorNotice, Notice } from './components.tsx';
import { ago, counted, number, time } from './format.ts';
import { isRunning } from './progress.tsx';
import { useCommand } from './server.ts';

// The notices that say how old the view is, and whether letters may be missing from it.

interface Props {
  subscription: string;
  data: Letters;
}

export function Freshness({ subscription, data: { scan, busy, now } }: Props) {
  const again = useCommand('scan', subscription);
  const stop = useCommand('cancel', subscription);
  if (!scan) return null;
  const scanning = isRunning(scan);
  return (
    <div className="freshness">
      {scanning && <span className="spinner" />}
      <span title={time(scan.startedAt, true)}>
        {scanning && `Reading, ${number(scan.done)} so far`}
        {!scanning && `${scan.problem ? 'Could not read' : 'Read'} ${ago(now - scan.startedAt)}`}
      </span>
      <button
        type="button"
        disabled={busy && !scanning}
        onClick={() => (scanning ? stop.mutate({ job: scan.id }) : again.mutate({}))}
      >
        {scanning ? 'Stop' : 'Read again'}
      </button>
    </div>
  );
}

/** `checked` is whether the broker has been asked since the page was opened. */
export function NoLetters({
  data: { scan, counts, behind, refreshing },
  checked,
}: {
  data: Letters;
  checked: boolean;
}) {
  const problem = scan?.problem ?? counts?.problem;
  if (!scan || isRunning(scan) || !checked || (behind && refreshing))
    return <EmptyState mark="wait" title="Reading the dead letters…" />;
  if (problem) {
    return (
      <EmptyState mark="!" title="The dead letters could not be read">
        <p>{problem.message}</p>
      </EmptyState>
    );
  }
  const doubtful = behind || scan.partial || scan.state === 'cancelled' || counts?.value?.partial?.deadLetters;
  return doubtful ? (
    <EmptyState mark="?" title="No letters in this view" />
  ) : (
    <EmptyState mark="✓" title="No dead letters" />
  );
}

export function IncompleteNotice({ data: { scan, letters, counts, behind } }: { data: Letters }) {
  const problem = scan?.problem ?? counts?.problem;
  if (problem)
    return (
      letters > 0 && <Notice tone="bad">{problem.message} The letters below may be incomplete or out of date.</Notice>
    );
  const why = scan?.state === 'cancelled' ? 'The reading was stopped.' : scan?.partial;
  if (why) return <Notice tone="warn">Letters may be missing from this view. {why}</Notice>;
  if (!behind) return null;
  return (
    <Notice tone="warn">This view is behind: the broker now counts {counted(counts?.value?.deadLetters ?? 0)}.</Notice>
  );
}

/** Whether the queue may have matches that this view does not show. */
export const mayHaveMore = ({ unsearched, behind, scan }: Letters): boolean =>
  unsearched > 0 || behind || scan?.state !== 'done' || scan.partial !== undefined;

export function SearchOffer({ subscription, data, search }: Props & { search: string }) {
  const scan = useCommand('scan', subscription);
  if (!mayHaveMore(data) || isRunning(data.scan)) return null;
  return (
    <>
      <Notice tone="warn">
        <p>
          {data.unsearched > 0
            ? `Only the start of ${counted(data.unsearched)} could be searched here.`
            : 'Only this view was searched.'}
        </p>
        <button type="button" disabled={data.busy} onClick={() => scan.mutate({ search })}>
          Search the queue
        </button>
      </Notice>
      <ErrorNotice error={scan.error} />
    </>
  );
}
