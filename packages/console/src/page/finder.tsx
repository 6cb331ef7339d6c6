import { useQuery } from '@tanstack/react-query';
import type { Letters, Listed } from '../api.ts';
import type { Job } from '../jobs.ts';
import type { RetryRows } from '../retries.ts';
import { SearchForm } from './parts.tsx';
import { go, Link, type Place, usePlace } from './place.tsx';
import { isRunning } from './progress.tsx';
import { call, queries, type ServerError } from './server.ts';
import { brokerTitle, counted } from './words.ts';

interface Answer {
  readonly count: number;
  /** Why there may be more. */
  readonly partial: string | undefined;
}

/** It reads the queue afresh, since "it is not here" must not come from an old view. */
async function findLetters(subscription: string, search: string, signal: AbortSignal): Promise<Answer> {
  let started: Job | undefined;
  for (; ; await new Promise((resolve) => setTimeout(resolve, 300))) {
    signal.throwIfAborted();
    started ??= await call<Job>('scan', { subscription }, { search }).catch((error: ServerError) => {
      if (error.code !== 'BUSY') throw error;
      return undefined;
    });
    const { scan, matching, unsearched } = await call<Letters>('letters', { subscription, search });
    if (!started || !scan || isRunning(scan)) continue;
    if (scan.problem) throw new Error(scan.problem.message);
    const cutShort = scan.state === 'cancelled' || unsearched > 0 ? 'Not every letter was searched.' : undefined;
    return { count: matching, partial: scan.partial ?? cutShort };
  }
}

async function findRetries(subscription: string, search: string): Promise<Answer> {
  const { rows, partial } = await call<RetryRows>('retries', { subscription }, { search });
  return { count: rows.length, partial };
}

const PILES = [
  { page: undefined, find: findLetters, one: 'dead letter', many: 'dead letters' },
  { page: 'retries', find: findRetries, one: 'waiting retry', many: 'waiting retries' },
];

function Finding({
  place,
  pile,
}: {
  place: Place & { subscription: string; search: string };
  pile: (typeof PILES)[number];
}) {
  const { page, find, one, many } = pile;
  const { data, error, isFetching } = useQuery({
    queryKey: ['find', page, place],
    queryFn: ({ signal }) => find(place.subscription, place.search, signal),
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  if (error) return <span className="invalid">{`Could not search the ${many}. ${error.message}`}</span>;
  if (!data || isFetching) return <span className="muted">Searching the {many}…</span>;
  return (
    <span>
      {data.count > 0 ? (
        <Link to={{ ...place, page }}>{counted(data.count, one, many)}</Link>
      ) : (
        `No ${one}${data.partial ? ' seen' : ''}`
      )}
      {data.partial && <span className="muted"> ({data.partial})</span>}
    </span>
  );
}

/** Answers "where is order X?" for all subscriptions at once. */
export function Finder({ subscriptions }: { subscriptions: readonly Listed[] }) {
  const { search = '' } = usePlace();
  return (
    <search className="finder">
      <SearchForm
        label="Search all subscriptions"
        button="Find"
        value={search}
        onSearch={(text) => (text === search ? queries.refetchQueries({ queryKey: ['find'] }) : go({ search: text }))}
      />
      {search && (
        <ul className="finds" aria-label="Found">
          {subscriptions.map(({ id, broker, source, group }) => (
            <li key={id}>
              <b>{`${source} / ${group} on ${brokerTitle(broker)}`}</b>
              {PILES.map((pile) => (
                <Finding key={pile.one} place={{ subscription: id, search }} pile={pile} />
              ))}
            </li>
          ))}
          <li className="muted">A message that is in a backlog, is running or has been handled cannot be found.</li>
        </ul>
      )}
    </search>
  );
}
