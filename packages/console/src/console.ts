import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { type Broker, RedeliverError, type Subscription } from '@redeliver/core';
import { Hono } from 'hono';
import { z } from 'zod';
import { apiOf } from './api.ts';
import type { OnAction } from './audit.ts';
import { problemOf, RequestError } from './errors.ts';
import { ownPageOnly, ownSiteOnly, smallRequestsOnly, strictHeaders } from './guard.ts';
import { SubscriptionView } from './view.ts';

export interface ConsoleOptions {
  readonly subscriptions: readonly (Subscription & { readonly broker: Broker })[];
  /** Where browsers reach it, such as `https://ops.example.com/dead-letters/`. Other hosts and origins are refused. */
  readonly url: string;
  /** Refuses every change. Default false. */
  readonly readOnly?: boolean | undefined;
  /** 16 URL-safe characters or more. Default: random. `false` lets in every request, for use behind your own login. */
  readonly token?: string | false | undefined;
  /** Names who sent a request, for `onAction`. `incoming` is what you gave to `listener`. If it throws, nothing is done. */
  readonly user?:
    | ((request: Request, incoming: IncomingMessage | undefined) => string | undefined | Promise<string | undefined>)
    | undefined;
  /** For an audit trail: called as each action starts, and as it ends. What it throws becomes a process warning. */
  readonly onAction?: OnAction | undefined;
}

export interface WebConsole extends AsyncDisposable {
  /** The URL to open in a browser, with the token. */
  readonly link: string;
  /** The request's URL must have the whole path, including the prefix at which the console is mounted. */
  readonly fetch: (request: Request) => Promise<Response>;
  /** The same for `node:http`. */
  readonly listener: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  /** Cancels running work, and waits until the messages in progress are settled. The brokers stay open. */
  close(): Promise<void>;
}

const optionsSchema = z.strictObject({
  subscriptions: z.array(z.looseObject({})).min(1),
  url: z.url({ protocol: /^https?$/ }),
  readOnly: z.boolean().optional(),
  token: z.union([z.literal(false), z.string().regex(/^[\w-]{16,}$/)]).optional(),
  user: z.function().optional(),
  onAction: z.function().optional(),
});

const PAGE = new URL('../dist/page/', import.meta.url);
const FILES = {
  '': ['index.html', 'text/html; charset=utf-8'],
  'main.js': ['main.js', 'text/javascript; charset=utf-8'],
  'main.css': ['main.css', 'text/css; charset=utf-8'],
  'icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

function viewsOf(subscriptions: ConsoleOptions['subscriptions']): Map<string, SubscriptionView> {
  const views = new Map<string, SubscriptionView>();
  for (const [index, { broker, ...subscription }] of subscriptions.entries()) {
    const view = new SubscriptionView(broker, subscription);
    const { source, group } = subscription;
    const name = `${broker.name}/${source}/${group}`;
    const same = subscriptions.slice(0, index).filter((it) => `${it.broker.name}/${it.source}/${it.group}` === name);
    if (same.some((it) => it.broker === broker)) {
      throw new RedeliverError('INVALID_OPTION', `The subscription ${name} is listed twice. Remove one.`);
    }
    views.set(same.length > 0 ? `${name} (${same.length + 1})` : name, view);
  }
  return views;
}

/** The console as a request handler. It connects to no broker until a page asks. */
export function createConsole(options: ConsoleOptions): WebConsole {
  const { error } = optionsSchema.safeParse(options);
  if (error) throw new RedeliverError('INVALID_OPTION', `The console's options are wrong.\n${z.prettifyError(error)}`);
  const { readOnly = false, user, onAction, token = randomBytes(24).toString('base64url') } = options;
  const url = new URL(options.url);
  const base = url.pathname.replace(/\/?$/, '/');
  const views = viewsOf(options.subscriptions);

  const app = new Hono()
    .onError((thrown, c) => c.json(problemOf(thrown), thrown instanceof RequestError ? thrown.status : 500))
    .use(strictHeaders, ownSiteOnly(url), (c, next) => {
      c.header('cache-control', 'no-store');
      // This header lets the page tell the console's responses from those of a login proxy in front of it.
      c.header('redeliver-console', '1');
      return next();
    })
    .use(`${base}api/*`, ownPageOnly(token), smallRequestsOnly)
    .route(`${base}api`, apiOf(views, { readOnly, onAction, userOf: async (c) => user?.(c.req.raw, c.env?.incoming) }));
  for (const [path, [file, type]] of Object.entries(FILES)) {
    app.get(base + path, async (c) =>
      c.body(await readFile(new URL(file, PAGE), 'utf8'), 200, { 'content-type': type }),
    );
  }
  // The page's links are relative, so its URL needs the trailing slash.
  if (base !== '/') app.get(base.slice(0, -1), (c) => c.redirect(base + new URL(c.req.url).search));

  const fetch = async (request: Request): Promise<Response> => app.fetch(request);
  const close = async (): Promise<void> => {
    await Promise.all([...views.values()].map(({ jobs }) => jobs.close()));
  };
  return {
    // A browser sends no fragment, so the token is in no access log.
    link: url.origin + base + (token === false ? '' : `#token=${token}`),
    fetch,
    listener: getRequestListener(app.fetch, { overrideGlobalObjects: false }),
    close,
    [Symbol.asyncDispose]: close,
  };
}
