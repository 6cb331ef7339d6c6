import type { Timeline } from '@redeliver/core';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { z } from 'zod';
import { editAndRedrive, exportLetters, purge, readLetter, redrive } from './actions.ts';
import type { Desk, Status } from './desk.ts';
import { detailOf } from './detail.ts';
import { Refusal } from './refusal.ts';
import * as requests from './requests.ts';
import type { Found } from './search.ts';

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
export function apiOf(desks: ReadonlyMap<string, Desk>, readOnly: boolean): Hono {
  const deskOf = ({ req }: Context): Desk => {
    const desk = desks.get(req.query('subscription') ?? '');
    if (!desk) throw new Refusal(404, 'NOT_FOUND', 'This console has no such subscription.');
    return desk;
  };
  const found = (c: Context): Found => deskOf(c).find(parse(requests.filterSchema, c.req.query()));
  const changes: MiddlewareHandler = (_, next) => {
    if (readOnly) throw new Refusal(403, 'READ_ONLY', 'This console is read-only.');
    return next();
  };
  const subscriptions = [...desks].map(([id, { plan }]): Listed => {
    const { broker, source, group, timelines } = plan;
    return { id, broker, source, group, timelines };
  });

  return (
    new Hono()
      .get('/overview', (c) => c.json({ readOnly, subscriptions } satisfies Overview))
      .get('/status', (c) => c.json(deskOf(c).status))
      // During a pass, some brokers leave out the letters that it holds.
      .get('/counts', async (c) => c.json(await deskOf(c).health.counts.get(!deskOf(c).lane.busy)))
      .get('/findings', async (c) => c.json(await deskOf(c).health.findings.get()))
      .get('/letters', (c) => {
        const { rows, groups, histogram } = found(c);
        return c.json({ ...deskOf(c).status, matching: rows.length, groups, histogram } satisfies Letters);
      })
      .get('/rows', (c) => {
        const { offset, limit } = parse(requests.rowsSchema, c.req.query());
        return c.json(found(c).rows.slice(offset, offset + limit));
      })
      .get('/letter', (c) => {
        const { snapshot } = deskOf(c);
        const ref = c.req.query('ref') ?? '';
        const letter = snapshot.letterOf(ref);
        if (letter) return c.json(detailOf(letter));
        throw snapshot.rows.some((row) => row.ref === ref)
          ? new Refusal(404, 'NOT_KEPT', 'The console had no room for the whole of this letter.')
          : new Refusal(404, 'GONE', 'This letter is not in the view. It may have been redriven or purged.');
      })
      .post('/letter', async (c) => {
        const { ref } = await bodyOf(c, requests.letterSchema);
        return c.json(detailOf(await readLetter(deskOf(c), ref)));
      })
      .post('/scan', async (c) => {
        const { onlyFirst } = await bodyOf(c, requests.scanSchema);
        if (!(onlyFirst && deskOf(c).status.scan)) deskOf(c).scan();
        return c.json(deskOf(c).status);
      })
      .post('/cancel', (c) => {
        deskOf(c).lane.cancel();
        return c.json(deskOf(c).status);
      })
      .post('/count', async (c) => c.json(deskOf(c).chosen(await bodyOf(c, requests.choiceSchema)).length))
      .post('/export', async (c) => {
        const file = exportLetters(deskOf(c), await bodyOf(c, requests.confirmedSchema));
        return c.body(file, 200, { 'content-type': 'application/jsonl' });
      })
      .post('/redrive', changes, async (c) => c.json(redrive(deskOf(c), await bodyOf(c, requests.redriveSchema))))
      .post('/purge', changes, async (c) => c.json(purge(deskOf(c), await bodyOf(c, requests.confirmedSchema))))
      .post('/edit', changes, async (c) => {
        const { ref, body } = await bodyOf(c, requests.editSchema);
        return c.json(editAndRedrive(deskOf(c), ref, body));
      })
  );
}
