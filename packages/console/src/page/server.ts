import { QueryClient, useMutation } from '@tanstack/react-query';
import type { Status } from '../desk.ts';

export class ServerError extends Error {
  readonly code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

/** Pages are polled, which is retry enough. A loopback server is there even when the browser is offline. */
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

const TOKEN = `redeliver-token:${location.pathname}`;

/** Takes the token out of the address, so that a link which is copied from there does not hold it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return;
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, '', location.pathname + location.search);
  void queries.resetQueries();
}

export type Parameters = Readonly<Record<string, string | number | undefined>>;

export function toQuery(parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export async function request(path: string, parameters: Parameters, body?: object): Promise<Response> {
  const response = await fetch(`api/${path}${toQuery(parameters)}`, {
    method: body ? 'POST' : 'GET',
    headers: { 'redeliver-token': localStorage.getItem(TOKEN) ?? '', 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ServerError({ code: 'OFFLINE', message: "The console's server does not answer. Is it still running?" });
  });
  if (response.ok) return response;
  throw new ServerError(await response.json().catch(() => ({ message: `The server answered ${response.status}.` })));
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

/** How often to ask for news: eagerly until a scan has its first rows. The server answers from memory. */
export function pollMs({ state: { data } }: { state: { data?: Status | undefined } }): number {
  if (!data?.busy) return 5000;
  return data.letters === 0 && data.now - (data.scan?.startedAt ?? 0) < 2000 ? 50 : 400;
}
