import { QueryClient, useMutation, useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import type { Follow } from '../requests.ts';
import type { Status } from '../view.ts';

export class ServerError extends Error {
  readonly code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

/** No retries, since every query is polled. `networkMode`: a loopback server answers even when the browser is offline. */
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

const TOKEN = `redeliver-token:${location.pathname}`;
let tokenChecked: Promise<void> | undefined;

/** Takes the token out of the address, so that a link which is copied from there does not hold it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  // An old link must not replace the token that works.
  tokenChecked = send('overview', {}, token)
    .then(() => localStorage.setItem(TOKEN, token))
    .catch(() => {});
  void queries.resetQueries();
}

export type Parameters = Readonly<Record<string, string | number | undefined>>;

export function toQuery(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

async function send(
  path: string,
  parameters: Parameters,
  token: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Response> {
  const response = await fetch(`api/${path}${toQuery(parameters)}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'redeliver-token': token, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: signal ?? null,
  }).catch(() => {
    throw new ServerError({ code: 'OFFLINE', message: "The console's server does not answer. Is it still running?" });
  });
  if (!response.headers.has('redeliver-console')) {
    // Something in front of the console has answered: a login with a redirect, a form or a refusal, or else a proxy.
    throw [0, 200, 401, 403].includes(response.status)
      ? new ServerError({
          code: 'SIGNED_OUT',
          message: 'Your login has expired, and the request was not carried out. Sign in again: reload this page.',
        })
      : new ServerError({ code: 'OFFLINE', message: `A server in front of the console answered ${response.status}.` });
  }
  if (response.ok) return response;
  throw new ServerError(await response.json().catch(() => ({ message: `The server answered ${response.status}.` })));
}

export async function request(
  path: string,
  parameters: Parameters,
  body?: object,
  signal?: AbortSignal,
): Promise<Response> {
  await tokenChecked;
  return send(path, parameters, localStorage.getItem(TOKEN) ?? '', body, signal);
}

export const call = async <T>(path: string, parameters: Parameters = {}, body?: object): Promise<T> =>
  (await request(path, parameters, body)).json();

export function refresh(): Promise<void> {
  void queries.invalidateQueries({ queryKey: ['status'] });
  return queries.invalidateQueries({ queryKey: ['letters'] });
}

export function useCommand(path: string, subscription: string) {
  return useMutation({ mutationFn: (body: object) => call(path, { subscription }, body), onSettled: refresh });
}

const FOLLOW_MS = 5000;

/** Keeps the server in step with the broker while a page is open. Returns whether its first request has ended. */
export function useFollow(subscription: string, options: Omit<Follow, 'opened'> = {}): boolean {
  const opened = useRef(true);
  return useQuery({
    queryKey: ['follow', subscription, options.showsLetters],
    async queryFn() {
      const body = { ...options, opened: opened.current };
      opened.current = false;
      // The request waits for the broker, and a scan that it has started should appear before then.
      setTimeout(refresh, 100);
      await call('follow', { subscription }, body).finally(refresh);
      return true;
    },
    refetchInterval: FOLLOW_MS,
    gcTime: 0,
  }).isFetchedAfterMount;
}

export function useStatus(subscription: string) {
  return useQuery({
    queryKey: ['status', subscription],
    queryFn: () => call<Status>('status', { subscription }),
    refetchInterval: pollMs,
    gcTime: 0,
  });
}

/** The polling interval: shortest until a scan has its first rows. It is cheap, since the server answers from memory. */
export function pollMs({ state: { data } }: { state: { data?: Status | undefined } }): number {
  if (!data?.busy) return data?.refreshing ? 400 : 5000;
  return data.letters === 0 && data.now - (data.scan?.startedAt ?? 0) < 2000 ? 50 : 400;
}
