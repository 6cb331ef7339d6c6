import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { SubscriptionInfo } from '../api.ts';
import type { RetryRow, RetryRows } from '../retries.ts';
import { Dialog, EmptyState, ErrorNotice, Notice, SearchForm, Text } from './components.tsx';
import { age, ago, counted, time, visible } from './format.ts';
import { Heading } from './heading.tsx';
import { toggled } from './list.tsx';
import { isRunning, Progress } from './progress.tsx';
import { call, useCommand, useFollow, useStatus } from './server.ts';
import { currentWith, navigate, useUrlState } from './url-state.tsx';

const ACTIONS = {
  'run-retries': {
    button: 'Run now',
    verb: 'Run',
    tone: 'primary',
    effect: 'They become due at once, and keep their attempts.',
  },
  'cancel-retries': {
    button: 'Cancel retries',
    verb: 'Cancel',
    tone: 'risky',
    effect: 'They become dead letters, which can be redriven later.',
  },
};

interface PendingAction {
  readonly action: keyof typeof ACTIONS;
  readonly rows: readonly RetryRow[];
}

const retries = (count: number): string => counted(count, 'retry', 'retries');
const nameOf = ({ key, id }: RetryRow): string => visible(key || id);

function Confirm({ info, action, rows, onClose }: PendingAction & { info: SubscriptionInfo; onClose: () => void }) {
  const start = useCommand(action, info.id);
  const { verb, tone, effect } = ACTIONS[action];
  const what = `${verb} ${retries(rows.length)}`;
  return (
    <Dialog title={`${what}?`} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate({ retries: rows.map(({ id, ref }) => ({ id, ref })) }, { onSuccess: onClose });
        }}
      >
        <p>
          <b>{rows.slice(0, 3).map(nameOf).join(', ')}</b>
          {rows.length > 3 && ' and others'}, from <b>{`${info.source} / ${info.group}`}</b>. {effect}
        </p>
        <ErrorNotice error={start.error} />
        <footer className="choices">
          <button type="submit" className={tone} disabled={start.isPending}>
            {what}
          </button>
          <button type="button" className="quiet" onClick={onClose}>
            Back
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

function RetryLine({ row, now, ticked, onTick }: { row: RetryRow; now: number; ticked: boolean; onTick: () => void }) {
  const { dueAt = 0 } = row;
  return (
    <tr>
      <td>
        <input type="checkbox" aria-label={`Select ${nameOf(row)}`} checked={ticked} onChange={onTick} />
      </td>
      <th scope="row">{nameOf(row)}</th>
      <td>{dueAt > now ? `in ${age(dueAt - now)}, at ${time(dueAt)}` : 'now'}</td>
      <td>{row.attempts}</td>
      <td className="long">
        <Text>{row.message || 'No error recorded'}</Text>
        <code>
          <Text>{row.preview}</Text>
        </code>
      </td>
    </tr>
  );
}

export function RetriesPage({ info, readOnly }: { info: SubscriptionInfo; readOnly: boolean }) {
  const subscription = info.id;
  const { search = '' } = useUrlState();
  const [ticked, setTicked] = useState(new Set<string>());
  const [pending, setPending] = useState<PendingAction & { search: string }>();
  useFollow(subscription);
  const { data: status, error: offline } = useStatus(subscription);
  const { action, busy = false, now = 0 } = status ?? {};
  const reading = useQuery({
    queryKey: ['retries', subscription, search, action?.id],
    queryFn: () => call<RetryRows>('retries', { subscription }, { search }),
    // On some brokers a listing would hide retries from the running action.
    enabled: status !== undefined && !isRunning(action),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.error ? 5000 : 30_000),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const { rows = [], partial, at } = reading.data ?? {};
  const chosen = rows.filter(({ ref }) => ticked.has(ref));

  const error = offline ?? reading.error;

  function emptyState() {
    if (error) return <EmptyState mark="!" title="The waiting retries could not be read" />;
    if (!reading.data || reading.isPlaceholderData)
      return <EmptyState mark="wait" title="Reading the waiting retries…" />;
    if (partial) return <EmptyState mark="?" title="No retries in this view" />;
    return search ? (
      <EmptyState mark="?" title="No retry matches" />
    ) : (
      <EmptyState mark="✓" title="No waiting retries" />
    );
  }

  return (
    <main className="letters">
      <Heading info={info}>
        <div className="freshness">
          {at !== undefined && <span>Read {ago(now - at)}</span>}
          <button type="button" disabled={reading.isFetching || isRunning(action)} onClick={() => reading.refetch()}>
            Read again
          </button>
        </div>
      </Heading>
      <ErrorNotice error={error} />
      {partial && <Notice tone="warn">Retries may be missing from this view. {partial}</Notice>}
      {action && <Progress key={action.id} subscription={subscription} job={action} />}
      <SearchForm
        label="Search"
        button="Search"
        value={search}
        onSearch={(text) => navigate(currentWith({ search: text }))}
      />
      {rows.length === 0 ? (
        emptyState()
      ) : (
        <div className="table">
          <header>
            <h2>{chosen.length > 0 ? `${chosen.length} selected` : retries(rows.length)}</h2>
            <div className="actions">
              {Object.entries(readOnly ? {} : ACTIONS).map(([name, { button, tone }]) => (
                <button
                  key={name}
                  type="button"
                  className={tone}
                  disabled={busy || reading.isPlaceholderData}
                  onClick={() =>
                    setPending({
                      action: name as PendingAction['action'],
                      rows: chosen.length > 0 ? chosen : rows,
                      search,
                    })
                  }
                >
                  {button}
                </button>
              ))}
            </div>
          </header>
          <div className="retries">
            <table>
              <thead>
                <tr>
                  {['', 'Message', 'Due', 'Attempts', 'Last error'].map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {[...rows.entries()].map(([index, row]) => (
                  <RetryLine
                    key={index}
                    row={row}
                    now={now}
                    ticked={ticked.has(row.ref)}
                    onTick={() => setTicked(toggled(ticked, row.ref))}
                  />
                ))}
              </tbody>
            </table>
          </div>
        </div>
      )}
      {pending?.search === search && <Confirm {...pending} info={info} onClose={() => setPending(undefined)} />}
    </main>
  );
}
