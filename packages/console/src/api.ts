import type { Timeline } from '@redeliver/core';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { z } from 'zod';
import { editAndRedrive, exportLetters, purge, readLetter, redrive } from './actions.ts';
import type { Actor, OnAction } from './audit.ts';
import { detailOf } from './detail.ts';
import { Refusal } from './refusal.ts';
import * as requests from './requests.ts';
import { changeRetries, readRetries } from './retries.ts';
import type { Found } from './search.ts';
import type { Status, SubscriptionView } from './view.ts';

export interface Listed {
  readonly id: string;
  readonly broker: string;
  readonly source: string;
  readonly group: string;
  readonly timelines: readonly Timeline[];
}

export interface Overview {
  readonly readOnly: boolean;
  readonly subscriptions: readonly Listed[];
}

export interface Letters extends Status, Omit<Found, 'rows'> {
  readonly matching: number;
}

/** What a dialog needs to know before it asks. */
export interface Chosen {
  readonly count: number;
  readonly unowned: number;
}

export interface ApiOptions {
  readonly readOnly: boolean;
  readonly userOf: (context: Context) => Promise<string | undefined>;
  readonly onAction: OnAction | undefined;
}

const { parse } = requests;

async function bodyOf<T>({ req }: Context, schema: z.ZodType<T>): Promise<T> {
  const text = await req.text();
  try {
    return parse(schema, JSON.parse(text));
  } catch (error) {
    throw error instanceof SyntaxError ? new Refusal(400, 'INVALID_REQUEST', 'The request is not JSON.') : error;
  }
}

/** What the page calls. No GET reads a letter from a broker. */
export function apiOf(views: ReadonlyMap<string, SubscriptionView>, { readOnly, userOf, onAction }: ApiOptions): Hono {
  const viewOf = ({ req }: Context): SubscriptionView => {
    const view = views.get(req.query('subscription') ?? '');
    if (!view) throw new Refusal(404, 'NOT_FOUND', 'This console has no such subscription.');
    return view;
  };
  const found = (c: Context): Found => viewOf(c).find(parse(requests.filterSchema, c.req.query()));
  /** For a request that starts a job. */
  const starts =
    <T>(schema: z.ZodType<T>, start: (actor: Actor, request: T, c: Context) => Response | Promise<Response>) =>
    async (c: Context): Promise<Response> => {
      const [view, request, user] = [viewOf(c), await bodyOf(c, schema), await userOf(c)];
      await view.jobs.makeWay();
      return start({ view, user, onAction }, request, c);
    };
  const changes: MiddlewareHandler = (_, next) => {
    if (readOnly) throw new Refusal(403, 'READ_ONLY', 'This console is read-only.');
    return next();
  };
  const subscriptions = [...views].map(([id, { plan }]): Listed => {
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
        ? new Refusal(404, 'NOT_KEPT', 'The console had no room for the whole of this letter.')
        : new Refusal(404, 'GONE', 'This letter is not in the view. It may have been redriven or purged.');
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
      await viewOf(c).jobs.makeWay();
      const rows = viewOf(c).choose(choice);
      return c.json({ count: rows.length, unowned: rows.filter((row) => row.unowned).length } satisfies Chosen);
    })
    .post('/retries', async (c) => {
      const { search } = await bodyOf(c, requests.searchSchema);
      return c.json(await readRetries(viewOf(c), search, c.req.raw.signal));
    })
    .post(
      '/letter',
      starts(requests.letterSchema, async ({ view }, { ref }, c) => c.json(detailOf(await readLetter(view, ref)))),
    )
    .post(
      '/scan',
      starts(requests.searchSchema, ({ view }, { search }, c) => c.json(view.scan('scan', search).job)),
    )
    .post(
      '/export',
      starts(requests.confirmedSchema, (actor, request, c) =>
        c.body(exportLetters(actor, request), 200, { 'content-type': 'application/jsonl' }),
      ),
    )
    .post(
      '/redrive',
      changes,
      starts(requests.redriveSchema, (actor, request, c) => c.json(redrive(actor, request))),
    )
    .post(
      '/purge',
      changes,
      starts(requests.confirmedSchema, (actor, request, c) => c.json(purge(actor, request))),
    )
    .post(
      '/edit',
      changes,
      starts(requests.editSchema, (actor, { ref, body }, c) => c.json(editAndRedrive(actor, ref, body))),
    )
    .post(
      '/run-retries',
      changes,
      starts(requests.retryChoiceSchema, (actor, request, c) => c.json(changeRetries(actor, 'runNow', request))),
    )
    .post(
      '/cancel-retries',
      changes,
      starts(requests.retryChoiceSchema, (actor, request, c) => c.json(changeRetries(actor, 'cancel', request))),
    );
}
