import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Letters, SubscriptionInfo } from '../api.ts';
import type { Choice, Filter } from '../requests.ts';
import { EmptyState, ErrorNotice } from './components.tsx';
import { Confirm, type PendingAction, type Settings } from './confirm.tsx';
import { Filters, Groups } from './filters.tsx';
import { counted, errorTitle, number, time, visible } from './format.ts';
import { Freshness, IncompleteNotice, mayHaveMore, NoLetters, SearchOffer } from './freshness.tsx';
import { Heading } from './heading.tsx';
import { FailuresOverTime } from './histogram.tsx';
import { Letter } from './letter.tsx';
import { List, toggled } from './list.tsx';
import { isRunning, Progress } from './progress.tsx';
import { call, pollMs, useFollow } from './server.ts';
import { currentWith, Link, navigate, useUrlState } from './url-state.tsx';

function inWords({ error, search, reason, since, until }: Filter, groups: Letters['groups']): string {
  const group = groups.find(({ id }) => id === error);
  const parts = [
    group && `with the error ${errorTitle(group)} "${visible(group.pattern)}"`,
    search?.trim() && `that contain "${visible(search.trim())}"`,
    reason && `with the reason ${reason}`,
    since !== undefined && `since ${time(since, true)}`,
    until !== undefined && `before ${time(until, true)}`,
  ].filter(Boolean);
  return parts.length > 0 ? `The letters ${parts.join(', ')}` : 'All letters in this view';
}

export function LettersPage({ info, readOnly }: { info: SubscriptionInfo; readOnly: boolean }) {
  const { subscription = '', letter, page: _page, minutes: _minutes, ...asked } = useUrlState();
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['letters', subscription, asked],
    // The filter is stored with its result, so that rows, counts and actions always use the same filter.
    queryFn: async (): Promise<Letters & { filter: Filter }> => ({
      ...(await call<Letters>('letters', { subscription, ...asked })),
      filter: asked,
    }),
    placeholderData: keepPreviousData,
    refetchInterval: pollMs,
    gcTime: 0,
  });

  const [pending, setPending] = useState<PendingAction>();
  const [settings, setSettings] = useState<Settings>({});
  // After Back, the page no longer shows what the dialog would act on.
  useEffect(() => {
    const close = (): void => setPending(undefined);
    addEventListener('popstate', close);
    return () => removeEventListener('popstate', close);
  }, []);
  const shown = JSON.stringify([data?.view, data?.filter]);
  const [ticks, setTicks] = useState({ shown, refs: new Set<string>() });
  const ticked = ticks.shown === shown ? ticks.refs : new Set<string>();
  const tick = (ref: string): void => setTicks({ shown, refs: toggled(ticked, ref) });
  const untick = (): void => setTicks({ shown, refs: new Set() });
  const hold = ticked.size > 0 || pending !== undefined || letter !== undefined;
  const checked = useFollow(subscription, { showsLetters: true, hold });
  if (!data) return error ? <EmptyState mark="!" title={error.message} /> : <EmptyState mark="wait" title="Loading…" />;

  const { view, filter, matching, now, busy } = data;
  const actions = (letters: Choice['letters'], suffix: string, which: string) => {
    const button = (action: PendingAction['action'], name: string, className?: string) => (
      <button
        type="button"
        className={className}
        disabled={busy || isPlaceholderData}
        onClick={() => setPending({ action, choice: { view, letters }, which })}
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
      <Heading info={info}>
        <Freshness subscription={subscription} data={data} />
      </Heading>
      <ErrorNotice error={error} />
      <IncompleteNotice data={data} />
      {data.action && <Progress key={data.action.id} subscription={subscription} job={data.action} />}
      {data.letters === 0 ? (
        !error && <NoLetters data={data} checked={checked} />
      ) : (
        <div className="columns">
          <Groups groups={data.groups} />
          <section className="results">
            <Filters />
            {filter.search?.trim() && <SearchOffer subscription={subscription} data={data} search={filter.search} />}
            {data.histogram && <FailuresOverTime histogram={data.histogram} />}
            {matching === 0 ? (
              <EmptyState mark="?" title={mayHaveMore(data) ? 'No match in this view' : 'No letter matches'}>
                <Link to={{ subscription }}>Clear the filters</Link>
              </EmptyState>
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
                      ? actions([...ticked], ' selected', 'The letters that you ticked')
                      : actions(filter, matching < data.letters ? ' these' : ' all', inWords(filter, data.groups))}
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
          {...{ subscription, letter, view }}
          scanning={!data.scan || isRunning(data.scan)}
          mayEdit={!readOnly && !busy}
          actions={actions([letter], '', 'The open letter')}
        />
      )}
      {pending && (
        <Confirm
          {...pending}
          info={info}
          settings={settings}
          onSettings={setSettings}
          onStart={() => navigate(currentWith({ letter: undefined }), 'replaceState')}
          onClose={() => setPending(undefined)}
        />
      )}
    </main>
  );
}
