import { useQuery } from '@tanstack/react-query';
import type { Letters, SubscriptionInfo } from '../api.ts';
import type { Job } from '../jobs.ts';
import type { RetryRows } from '../retries.ts';
import { SearchForm } from './components.tsx';
import { brokerTitle, counted } from './format.ts';
import { isRunning } from './progress.tsx';
import { call, queries, type ServerError } from './server.ts';
import { Link, navigate, type UrlState, useUrlState } from './url-state.tsx';

interface Matches {
  readonly count: number;
  /** Why there may be more. */
  readonly partial: string | undefined;
}

/** Starts a new scan and waits for it, since "not found" must not come from an old view. */
async function findLetters(subscription: string, search: string, signal: AbortSignal): Promise<Matches> {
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

async function findRetries(subscription: string, search: string): Promise<Matches> {
  const { rows, partial } = await call<RetryRows>('retries', { subscription }, { search });
  return { count: rows.length, partial };
}

const SEARCHES = [
  { page: undefined, find: findLetters, one: 'dead letter', many: 'dead letters' },
  { page: 'retries', find: findRetries, one: 'waiting retry', many: 'waiting retries' },
];

function SearchResult({
  state,
  kind,
}: {
  state: UrlState & { subscription: string; search: string };
  kind: (typeof SEARCHES)[number];
}) {
  const { page, find, one, many } = kind;
  const { data, error, isFetching } = useQuery({
    queryKey: ['find', page, state],
    queryFn: ({ signal }) => find(state.subscription, state.search, signal),
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  if (error) return <span className="invalid">{`Could not search the ${many}. ${error.message}`}</span>;
  if (!data || isFetching) return <span className="muted">Searching the {many}…</span>;
  return (
    <span>
      {data.count > 0 ? (
        <Link to={{ ...state, page }}>{counted(data.count, one, many)}</Link>
      ) : (
        `No ${one}${data.partial ? ' seen' : ''}`
      )}
      {data.partial && <span className="muted"> ({data.partial})</span>}
    </span>
  );
}

/** Answers "where is order X?" for all subscriptions at once. */
export function GlobalSearch({ subscriptions }: { subscriptions: readonly SubscriptionInfo[] }) {
  const { search = '' } = useUrlState();
  return (
    <search className="finder">
      <SearchForm
        label="Search all subscriptions"
        button="Find"
        value={search}
        onSearch={(text) =>
          text === search ? queries.refetchQueries({ queryKey: ['find'] }) : navigate({ search: text })
        }
      />
      {search && (
        <ul className="finds" aria-label="Found">
          {subscriptions.map(({ id, broker, source, group }) => (
            <li key={id}>
              <b>{`${source} / ${group} on ${brokerTitle(broker)}`}</b>
              {SEARCHES.map((kind) => (
                <SearchResult key={kind.one} state={{ subscription: id, search }} kind={kind} />
              ))}
            </li>
          ))}
          <li className="muted">A message that is in a backlog, is running or has been handled cannot be found.</li>
        </ul>
      )}
    </search>
  );
}
