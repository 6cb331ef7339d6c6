import { z } from 'zod';
import { RequestError } from './errors.ts';

const whole = z.coerce.number<number | string>().int().min(0);

export const filterSchema = z.object({
  search: z.string().max(500).optional(),
  /** The id of a group of errors. */
  error: z.string().max(64).optional(),
  reason: z.string().max(64).optional(),
  since: whole.optional(),
  until: whole.optional(),
});
export type Filter = z.infer<typeof filterSchema>;

export const rowsSchema = z.object({ offset: whole, limit: whole.max(500) });
export const searchSchema = filterSchema.pick({ search: true }).strict();
export const cancelSchema = z.strictObject({ job: z.string() });

/** What an open page sends every few seconds, to keep the server's snapshot up to date. */
export const followSchema = z.strictObject({
  /** The page has just been opened, so cached counts and findings are dropped. */
  opened: z.boolean().optional(),
  /** The page lists the letters, so the queue is scanned even if it is long. */
  showsLetters: z.boolean().optional(),
  /** The user is choosing letters, so the view should stay as it is. */
  hold: z.boolean().optional(),
});
export type Follow = z.infer<typeof followSchema>;

export const retryChoiceSchema = z.strictObject({
  retries: z.array(z.strictObject({ id: z.string(), ref: z.string() })).min(1),
});
export type RetryChoice = z.infer<typeof retryChoiceSchema>;

export const letterSchema = z.strictObject({ ref: z.string() });

/** A selection of letters: by a filter, or by their refs. `view` is the version of the snapshot that the user saw. */
export const choiceSchema = z.strictObject({
  view: z.string(),
  letters: z.union([filterSchema.strict(), z.array(z.string())]),
});
export type Choice = z.infer<typeof choiceSchema>;

/** `count` is the number that the user agreed to. */
export const confirmedSchema = choiceSchema.extend({ count: z.int().min(1), includeUnowned: z.boolean().optional() });
export type Confirmed = z.infer<typeof confirmedSchema>;

export const redriveSchema = confirmedSchema.extend({
  dryRun: z.boolean().optional(),
  rate: z.number().positive().optional(),
  canary: z.int().min(1).optional(),
  canaryWaitMs: z.number().positive().optional(),
});
export type Redrive = z.infer<typeof redriveSchema>;

export const editSchema = letterSchema.extend({ body: z.string() });

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new RequestError(400, 'INVALID_REQUEST', z.prettifyError(error).slice(0, 500));
  return data;
}
