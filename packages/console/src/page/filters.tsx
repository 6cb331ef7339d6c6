import type { Reason as ReasonName } from '@redeliver/core';
import type { Letters } from '../api.ts';
import { Reason } from './parts.tsx';
import { go, here, Link, usePlace } from './place.tsx';
import { errorTitle, number, time, visible } from './words.ts';

const REASONS: ReasonName[] = [
  'exhausted',
  'non-retryable',
  'unclassified',
  'expired',
  'undecodable',
  'crashed',
  'broker',
];
const MINUTES = { 'Last 15 minutes': 15, 'Last hour': 60, 'Last 6 hours': 360, 'Last day': 1440, 'Last week': 10_080 };

export function Filters() {
  const { search = '', reason = '', since, until } = usePlace();
  const timed = since !== undefined || until !== undefined;
  return (
    <search className="filters">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search ids, keys, errors and bodies"
        maxLength={500}
        value={search}
        onChange={(event) => go(here({ search: event.target.value }), 'replaceState')}
      />
      <select aria-label="Reason" value={reason} onChange={(event) => go(here({ reason: event.target.value }))}>
        <option value="">Any reason</option>
        {REASONS.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <select
        aria-label="Time"
        value={timed ? 'chosen' : ''}
        onChange={({ target: { value } }) =>
          go(here({ since: value ? Date.now() - Number(value) * 60_000 : undefined, until: undefined }))
        }
      >
        {timed && (
          <option value="chosen">
            {until === undefined ? `Since ${time(since)}` : `${time(since)} – ${time(until)}`}
          </option>
        )}
        <option value="">Any time</option>
        {Object.entries(MINUTES).map(([name, minutes]) => (
          <option key={name} value={minutes}>
            {name}
          </option>
        ))}
      </select>
    </search>
  );
}

export function Groups({ groups }: Pick<Letters, 'groups'>) {
  const { error } = usePlace();
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  return (
    <nav className="groups" aria-label="Errors">
      <Link to={here({ error: undefined })} aria-current={!error}>
        <b>All errors</b>
        <span className="count">{number(total)}</span>
      </Link>
      {groups.map((group) => (
        <Link key={group.id} to={here({ error: group.id })} aria-current={error === group.id}>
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
