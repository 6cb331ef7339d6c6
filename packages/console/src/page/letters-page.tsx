import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Letters, Listed } from '../api.ts';
import type { Choice, Filter } from '../requests.ts';
import { Confirm, type Intent } from './confirm.tsx';
import { Filters, Groups } from './filters.tsx';
import { FailuresOverTime } from './histogram.tsx';
import { Letter } from './letter.tsx';
import { List } from './list.tsx';
import { Blank, Failed, Notice } from './parts.tsx';
import { go, here, Link, usePlace } from './place.tsx';
import { isRunning, Progress } from './progress.tsx';
import { call, pollMs, useCommand } from './server.ts';
import { ago, brokerTitle, counted, number, time } from './words.ts';

function Freshness({ subscription, data: { scan, busy, now } }: { subscription: string; data: Letters }) {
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
      <button type="button" disabled={busy && !scanning} onClick={() => (scanning ? stop : again).mutate({})}>
        {scanning ? 'Stop' : 'Read again'}
      </button>
    </div>
  );
}

function NoLetters({ data: { scan } }: { data: Letters }) {
  if (!scan || isRunning(scan)) return <Blank mark="wait" title="Reading the dead letters…" />;
  if (scan.problem) {
    return (
      <Blank mark="!" title="The dead letters could not be read">
        <p>{scan.problem.message}</p>
      </Blank>
    );
  }
  if (scan.partial || scan.state === 'cancelled') return <Blank mark="?" title="No letters in this view" />;
  return (
    <Blank mark="✓" title="No dead letters">
      <p>Read again to see any that have failed since.</p>
    </Blank>
  );
}

function Gaps({ data: { scan, letters } }: { data: Letters }) {
  if (scan?.problem && letters > 0) {
    return <Notice tone="bad">{scan.problem.message} The letters below may be incomplete or out of date.</Notice>;
  }
  const why = scan?.state === 'cancelled' ? 'The reading was stopped.' : scan?.partial;
  return why ? <Notice tone="warn">Letters may be missing from this view. {why}</Notice> : null;
}

export function LettersPage({ listed, readOnly }: { listed: Listed; readOnly: boolean }) {
  const { subscription = '', letter, ...asked } = usePlace();
  const { data, error } = useQuery({
    queryKey: ['letters', subscription, asked],
    // The filter goes with its answer, so that rows, counts and actions are of one and the same filter.
    queryFn: async (): Promise<Letters & { filter: Filter }> => ({
      ...(await call<Letters>('letters', { subscription, ...asked })),
      filter: asked,
    }),
    placeholderData: keepPreviousData,
    refetchInterval: pollMs,
    gcTime: 0,
  });
  const { mutate: scan } = useCommand('scan', subscription);
  useEffect(() => scan({ onlyFirst: true }), [scan]);

  const [intent, setIntent] = useState<Intent>();
  const shown = JSON.stringify([data?.view, data?.filter]);
  const [ticks, setTicks] = useState({ shown, refs: new Set<string>() });
  const ticked = ticks.shown === shown ? ticks.refs : new Set<string>();
  const tick = (ref: string): void => {
    const refs = new Set(ticked);
    if (!refs.delete(ref)) refs.add(ref);
    setTicks({ shown, refs });
  };
  const untick = (): void => setTicks({ shown, refs: new Set() });
  if (!data) return error ? <Blank mark="!" title={error.message} /> : <Blank mark="wait" title="Loading…" />;

  const { view, filter, matching, now, busy } = data;
  const actions = (letters: Choice['letters'], suffix: string) => {
    const button = (action: Intent['action'], name: string, className?: string) => (
      <button
        type="button"
        className={className}
        disabled={busy}
        onClick={() => setIntent({ action, choice: { view, letters } })}
      >
        {name}
      </button>
    );
    return (
      <>
        {!readOnly && button('redrive', `Redrive${suffix}`, 'primary')}
        {button('export', 'Export')}
        {!readOnly && button('purge', 'Purge', 'risky')}
      </>
    );
  };

  return (
    <main className="letters">
      <header>
        <Link to={{}} className="button" aria-label="All subscriptions">
          ←
        </Link>
        <h1>
          {listed.source} <span className="muted">/</span> {listed.group}
        </h1>
        <span className="tag">{brokerTitle(listed.broker)}</span>
        <Freshness subscription={subscription} data={data} />
      </header>
      <Failed error={error} />
      <Gaps data={data} />
      {data.action && <Progress key={data.action.id} subscription={subscription} job={data.action} />}
      {data.letters === 0 ? (
        <NoLetters data={data} />
      ) : (
        <div className="columns">
          <Groups groups={data.groups} />
          <section className="results">
            <Filters />
            {data.histogram && <FailuresOverTime histogram={data.histogram} />}
            {matching === 0 ? (
              <Blank mark="?" title="No letter matches">
                <Link to={{ subscription }}>Clear the filters</Link>
              </Blank>
            ) : (
              <div className="table">
                <header>
                  <h2>{ticked.size > 0 ? `${number(ticked.size)} selected` : counted(matching)}</h2>
                  {ticked.size > 0 && (
                    <button type="button" className="quiet" onClick={untick}>
                      Clear
                    </button>
                  )}
                  <div className="actions">
                    {ticked.size > 0
                      ? actions([...ticked], ' selected')
                      : actions(filter, matching < data.letters ? ' these' : ' all')}
                  </div>
                </header>
                <List
                  key={JSON.stringify(filter)}
                  {...{ subscription, filter, view, now, ticked }}
                  count={matching}
                  onTick={tick}
                />
              </div>
            )}
          </section>
        </div>
      )}
      {letter && (
        <Letter
          key={letter}
          {...{ subscription, letter }}
          scanning={!data.scan || isRunning(data.scan)}
          mayEdit={!readOnly && !busy}
          actions={actions([letter], '')}
        />
      )}
      {intent && (
        <Confirm
          {...intent}
          listed={listed}
          onStart={() => go(here({ letter: undefined }), 'replaceState')}
          onClose={() => setIntent(undefined)}
        />
      )}
    </main>
  );
}
