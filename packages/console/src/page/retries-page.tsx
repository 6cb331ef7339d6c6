import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Listed } from '../api.ts';
import type { RetryRow, RetryRows } from '../retries.ts';
import { Heading } from './heading.tsx';
import { Blank, Dialog, Failed, Notice, SearchForm, Text } from './parts.tsx';
import { go, here, usePlace } from './place.tsx';
import { isRunning, Progress } from './progress.tsx';
import { call, useCommand, useFollow, useStatus } from './server.ts';
import { age, ago, counted, time, visible } from './words.ts';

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

interface Intent {
  readonly action: keyof typeof ACTIONS;
  readonly rows: readonly RetryRow[];
}

const retries = (count: number): string => counted(count, 'retry', 'retries');
const nameOf = ({ key, id }: RetryRow): string => visible(key || id);

function Confirm({ listed, action, rows, onClose }: Intent & { listed: Listed; onClose: () => void }) {
  const start = useCommand(action, listed.id);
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
          {rows.length > 3 && ' and others'}, from <b>{`${listed.source} / ${listed.group}`}</b>. {effect}
        </p>
        <Failed error={start.error} />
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

export function RetriesPage({ listed, readOnly }: { listed: Listed; readOnly: boolean }) {
  const subscription = listed.id;
  const { search = '' } = usePlace();
  const [ticked, setTicked] = useState(new Set<string>());
  const [intent, setIntent] = useState<Intent & { search: string }>();
  useFollow(subscription);
  const { data: status, error: offline } = useStatus(subscription);
  const { action, busy = false, now = 0 } = status ?? {};
  const reading = useQuery({
    queryKey: ['retries', subscription, search, action?.id],
    queryFn: () => call<RetryRows>('retries', { subscription }, { search }),
    // On some brokers a reading would hide retries from the action.
    enabled: status !== undefined && !isRunning(action),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.error ? 5000 : 30_000),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const { rows = [], partial, at } = reading.data ?? {};
  const chosen = rows.filter(({ ref }) => ticked.has(ref));
  const tick = (ref: string): void => {
    const refs = new Set(ticked);
    if (!refs.delete(ref)) refs.add(ref);
    setTicked(refs);
  };
  const error = offline ?? reading.error;

  function nothing() {
    if (error) return <Blank mark="!" title="The waiting retries could not be read" />;
    if (!reading.data || reading.isPlaceholderData) return <Blank mark="wait" title="Reading the waiting retries…" />;
    if (partial) return <Blank mark="?" title="No retries in this view" />;
    return search ? <Blank mark="?" title="No retry matches" /> : <Blank mark="✓" title="No waiting retries" />;
  }

  return (
    <main className="letters">
      <Heading listed={listed}>
        <div className="freshness">
          {at !== undefined && <span>Read {ago(now - at)}</span>}
          <button type="button" disabled={reading.isFetching || isRunning(action)} onClick={() => reading.refetch()}>
            Read again
          </button>
        </div>
      </Heading>
      <Failed error={error} />
      {partial && <Notice tone="warn">Retries may be missing from this view. {partial}</Notice>}
      {action && <Progress key={action.id} subscription={subscription} job={action} />}
      <SearchForm label="Search" button="Search" value={search} onSearch={(text) => go(here({ search: text }))} />
      {rows.length === 0 ? (
        nothing()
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
                    setIntent({ action: name as Intent['action'], rows: chosen.length > 0 ? chosen : rows, search })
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
                {[...rows.entries()].map(([place, row]) => (
                  <RetryLine
                    key={place}
                    row={row}
                    now={now}
                    ticked={ticked.has(row.ref)}
                    onTick={() => tick(row.ref)}
                  />
                ))}
              </tbody>
            </table>
          </div>
        </div>
      )}
      {intent?.search === search && <Confirm {...intent} listed={listed} onClose={() => setIntent(undefined)} />}
    </main>
  );
}
