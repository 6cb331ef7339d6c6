import type { Timeline } from '@redeliver/core';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { z } from 'zod';
import { editAndRedrive, exportLetters, purge, readLetter, redrive } from './actions.ts';
import type { ActionContext, OnAction } from './audit.ts';
import { detailOf } from './detail.ts';
import { RequestError } from './errors.ts';
import * as requests from './requests.ts';
import { changeRetries, readRetries } from './retries.ts';
import type { Found } from './search.ts';
import type { Status, SubscriptionView } from './view.ts';

export interface SubscriptionInfo {
  readonly id: string;
  readonly broker: string;
  readonly source: string;
  readonly group: string;
  readonly timelines: readonly Timeline[];
}

export interface Overview {
  readonly readOnly: boolean;
  readonly subscriptions: readonly SubscriptionInfo[];
}

export interface Letters extends Status, Omit<Found, 'rows'> {
  readonly matching: number;
}

/** The numbers that a confirmation dialog shows. */
export interface SelectionCount {
  readonly count: number;
  readonly unowned: number;
}

export interface ApiOptions {
  readonly readOnly: boolean;
  readonly userOf: (c: Context) => Promise<string | undefined>;
  readonly onAction: OnAction | undefined;
}

const { parse } = requests;

async function bodyOf<T>({ req }: Context, schema: z.ZodType<T>): Promise<T> {
  const text = await req.text();
  try {
    return parse(schema, JSON.parse(text));
  } catch (error) {
    throw error instanceof SyntaxError ? new RequestError(400, 'INVALID_REQUEST', 'The request is not JSON.') : error;
  }
}

/** The JSON API behind the page. A GET never reads messages from a broker, since that can hide them from others. */
export function apiOf(views: ReadonlyMap<string, SubscriptionView>, { readOnly, userOf, onAction }: ApiOptions): Hono {
  const viewOf = ({ req }: Context): SubscriptionView => {
    const view = views.get(req.query('subscription') ?? '');
    if (!view) throw new RequestError(404, 'NOT_FOUND', 'This console has no such subscription.');
    return view;
  };
  const found = (c: Context): Found => viewOf(c).find(parse(requests.filterSchema, c.req.query()));
  /** Makes the handler of a request that starts a job. A background refresh is cancelled first. */
  const startsJob =
    <T>(
      schema: z.ZodType<T>,
      start: (context: ActionContext, request: T, c: Context) => Response | Promise<Response>,
    ) =>
    async (c: Context): Promise<Response> => {
      const [view, request, user] = [viewOf(c), await bodyOf(c, schema), await userOf(c)];
      await view.jobs.cancelRefresh();
      return start({ view, user, onAction }, request, c);
    };
  const unlessReadOnly: MiddlewareHandler = (_, next) => {
    if (readOnly) throw new RequestError(403, 'READ_ONLY', 'This console is read-only.');
    return next();
  };
  const subscriptions = [...views].map(([id, { plan }]): SubscriptionInfo => {
    const { broker, source, group, timelines } = plan;
    return { id, broker, source, group, timelines };
  });

  return new Hono()
    .get('/overview', (c) => c.json({ readOnly, subscriptions } satisfies Overview))
    .get('/status', (c) => c.json(viewOf(c).status))
    .get('/findings', async (c) => c.json(await viewOf(c).health.findings.get()))
    .get('/letters', (c) => {
      const { rows, ...rest } = found(c);
      return c.json({ ...viewOf(c).status, matching: rows.length, ...rest } satisfies Letters);
    })
    .get('/rows', (c) => {
      const { offset, limit } = parse(requests.rowsSchema, c.req.query());
      return c.json(found(c).rows.slice(offset, offset + limit));
    })
    .get('/letter', (c) => {
      const { snapshot } = viewOf(c);
      const ref = c.req.query('ref') ?? '';
      const letter = snapshot.letterOf(ref);
      if (letter) return c.json(detailOf(letter));
      throw snapshot.rows.some((row) => row.ref === ref)
        ? new RequestError(404, 'NOT_KEPT', "This letter did not fit in the console's memory.")
        : new RequestError(404, 'GONE', 'This letter is not in the view. It may have been redriven or purged.');
    })
    .post('/follow', async (c) => {
      await viewOf(c).follow(await bodyOf(c, requests.followSchema));
      return c.json(viewOf(c).status);
    })
    .post('/cancel', async (c) => {
      viewOf(c).jobs.cancel((await bodyOf(c, requests.cancelSchema)).job, await userOf(c));
      return c.json(viewOf(c).status);
    })
    .post('/count', async (c) => {
      const choice = await bodyOf(c, requests.choiceSchema);
      // A refresh that ended later would change the view under the dialog.
      await viewOf(c).jobs.cancelRefresh();
      const rows = viewOf(c).choose(choice);
      return c.json({ count: rows.length, unowned: rows.filter((row) => row.unowned).length } satisfies SelectionCount);
    })
    .post('/retries', async (c) => {
      const { search } = await bodyOf(c, requests.searchSchema);
      return c.json(await readRetries(viewOf(c), search, c.req.raw.signal));
    })
    .post(
      '/letter',
      startsJob(requests.letterSchema, async ({ view }, { ref }, c) => c.json(detailOf(await readLetter(view, ref)))),
    )
    .post(
      '/scan',
      startsJob(requests.searchSchema, ({ view }, { search }, c) => c.json(view.scan('scan', search).job)),
    )
    .post(
      '/export',
      startsJob(requests.confirmedSchema, (context, request, c) =>
        c.body(exportLetters(context, request), 200, { 'content-type': 'application/jsonl' }),
      ),
    )
    .post(
      '/redrive',
      unlessReadOnly,
      startsJob(requests.redriveSchema, (context, request, c) => c.json(redrive(context, request))),
    )
    .post(
      '/purge',
      unlessReadOnly,
      startsJob(requests.confirmedSchema, (context, request, c) => c.json(purge(context, request))),
    )
    .post(
      '/edit',
      unlessReadOnly,
      startsJob(requests.editSchema, (context, { ref, body }, c) => c.json(editAndRedrive(context, ref, body))),
    )
    .post(
      '/run-retries',
      unlessReadOnly,
      startsJob(requests.retryChoiceSchema, (context, request, c) => c.json(changeRetries(context, 'runNow', request))),
    )
    .post(
      '/cancel-retries',
      unlessReadOnly,
      startsJob(requests.retryChoiceSchema, (context, request, c) => c.json(changeRetries(context, 'cancel', request))),
    );
}
