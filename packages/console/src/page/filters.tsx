import type { Reason as ReasonName } from '@redeliver/core';
import { useEffect, useRef } from 'react';
import type { Letters } from '../api.ts';
import { Reason } from './components.tsx';
import { errorTitle, number, time, visible } from './format.ts';
import { currentWith, Link, navigate, useUrlState } from './url-state.tsx';

const REASONS: ReasonName[] = [
  'exhausted',
  'non-retryable',
  'unclassified',
  'expired',
  'undecodable',
  'crashed',
  'cancelled',
  'broker',
];
const BETWEEN = 'between';
const MINUTES = { 'Last 15 minutes': 15, 'Last hour': 60, 'Last 6 hours': 360, 'Last day': 1440, 'Last week': 10_080 };

/** In the browser's zone, as a `datetime-local` field has it. */
function localTime(at: number | undefined): string {
  const date = new Date(at ?? Number.NaN);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19) ?? '';
}

function TimeField({ name, label }: { name: 'since' | 'until'; label: string }) {
  const at = useUrlState()[name];
  // A time that is half typed is empty, and must not be written back into the field.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (field.current && field.current !== document.activeElement) field.current.value = localTime(at);
  }, [at]);
  const change = (value: string): void => {
    const time = new Date(value).getTime();
    navigate(currentWith({ [name]: time >= 0 ? time : undefined, minutes: BETWEEN }), 'replaceState');
  };
  return (
    <input
      ref={field}
      type="datetime-local"
      step={1}
      aria-label={label}
      onChange={({ target }) => change(target.value)}
    />
  );
}

function TimeFilter() {
  const { since, until, minutes = (since ?? until) === undefined ? '' : BETWEEN } = useUrlState();
  const choose = (value: string): void => {
    const range =
      value === BETWEEN ? {} : { since: value ? Date.now() - Number(value) * 60_000 : undefined, until: undefined };
    navigate(currentWith({ ...range, minutes: value }));
  };
  return (
    <>
      <select
        aria-label="Time"
        title={since === undefined ? undefined : `Since ${time(since)}`}
        value={minutes}
        onChange={({ target }) => choose(target.value)}
      >
        <option value="">Any time</option>
        {Object.entries(MINUTES).map(([name, value]) => (
          <option key={name} value={value}>
            {name}
          </option>
        ))}
        <option value={BETWEEN}>Between…</option>
      </select>
      {minutes === BETWEEN && (
        <>
          <TimeField name="since" label="From" />
          <TimeField name="until" label="Until" />
        </>
      )}
    </>
  );
}

export function Filters() {
  const { search = '', reason = '' } = useUrlState();
  return (
    <search className="filters">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search ids, keys, errors, headers and bodies"
        maxLength={500}
        value={search}
        onChange={(event) => navigate(currentWith({ search: event.target.value }), 'replaceState')}
      />
      <select
        aria-label="Reason"
        value={reason}
        onChange={(event) => navigate(currentWith({ reason: event.target.value }))}
      >
        <option value="">Any reason</option>
        {REASONS.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <TimeFilter />
    </search>
  );
}

export function Groups({ groups }: Pick<Letters, 'groups'>) {
  const { error } = useUrlState();
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  return (
    <nav className="groups" aria-label="Errors">
      <Link to={currentWith({ error: undefined })} aria-current={!error}>
        <b>All errors</b>
        <span className="count">{number(total)}</span>
      </Link>
      {groups.map((group) => (
        <Link key={group.id} to={currentWith({ error: group.id })} aria-current={error === group.id}>
          <b>{errorTitle(group)}</b>
          <span className="count">{number(group.count)}</span>
          <span className="pattern">{visible(group.pattern)}</span>
          <span className="share">
            <Reason reason={group.reason} />
            <span className="portion">
              <i style={{ width: `${(100 * group.count) / total}%` }} />
            </span>
          </span>
        </Link>
      ))}
    </nav>
  );
}
