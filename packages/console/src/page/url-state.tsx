import { type ComponentProps, useMemo, useSyncExternalStore } from 'react';
import type { Filter } from '../requests.ts';
import { toQuery } from './server.ts';

/** The page's state that is kept in the URL's query string. */
export type UrlState = Filter & {
  subscription?: string | undefined;
  /** `retries`, or else the dead letters. */
  page?: string | undefined;
  letter?: string | undefined;
  /** The choice in the time list that `since` came from. */
  minutes?: string | undefined;
};

function read(query: string): UrlState {
  const { subscription, page, letter, minutes, search, error, reason, since, until } = Object.fromEntries(
    new URLSearchParams(query),
  );
  const time = (text = ''): number | undefined => (/^\d{1,15}$/.test(text) ? Number(text) : undefined);
  return { subscription, page, letter, minutes, search, error, reason, since: time(since), until: time(until) };
}

function subscribe(changed: () => void): () => void {
  addEventListener('popstate', changed);
  return () => removeEventListener('popstate', changed);
}

export function useUrlState(): UrlState {
  const query = useSyncExternalStore(subscribe, () => location.search);
  return useMemo(() => read(query), [query]);
}

/** The current state, with some fields changed. */
export const currentWith = (changes: UrlState): UrlState => ({ ...read(location.search), ...changes });

export function navigate(state: UrlState, how: 'pushState' | 'replaceState' = 'pushState'): void {
  history[how](null, '', toQuery(state));
  dispatchEvent(new PopStateEvent('popstate'));
}

export function Link({ to, ...rest }: ComponentProps<'a'> & { to: UrlState }) {
  return (
    <a
      {...rest}
      href={toQuery(to)}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        navigate(to);
      }}
    />
  );
}
