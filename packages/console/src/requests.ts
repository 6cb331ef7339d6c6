import { z } from 'zod';
import { Refusal } from './refusal.ts';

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
export const scanSchema = z.strictObject({ onlyFirst: z.boolean().optional() });
export const letterSchema = z.strictObject({ ref: z.string() });

/** Letters of the view that the user saw: those that match a filter, or the ones that were ticked. */
export const choiceSchema = z.strictObject({
  view: z.string(),
  letters: z.union([filterSchema.strict(), z.array(z.string())]),
});
export type Choice = z.infer<typeof choiceSchema>;

/** `count` is the number that the user agreed to. */
export const confirmedSchema = choiceSchema.extend({ count: z.int().min(1) });
export type Confirmed = z.infer<typeof confirmedSchema>;

export const redriveSchema = confirmedSchema.extend({
  dryRun: z.boolean().optional(),
  rate: z.number().positive().optional(),
  canary: z.int().min(1).optional(),
});
export type Redrive = z.infer<typeof redriveSchema>;

export const editSchema = letterSchema.extend({ body: z.string() });

export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Refusal(400, 'INVALID_REQUEST', z.prettifyError(error).slice(0, 500));
  return data;
}
