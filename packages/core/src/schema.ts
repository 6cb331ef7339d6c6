import type { StandardSchemaV1 } from '@standard-schema/spec';
import { invalid } from './options.ts';
import { UndecodableError } from './policy/errors.ts';

export function checkSchema(name: string, schema: unknown): void {
  if (typeof (schema as StandardSchemaV1 | undefined)?.['~standard']?.validate === 'function') return;
  invalid(name, `a Standard Schema, such as one of zod's or valibot's`, schema);
}

function describeIssue({ path = [], message }: StandardSchemaV1.Issue): string {
  const keys = path.map((part) => String(typeof part === 'object' ? part.key : part));
  return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
}

/** The schema's output. If the value does not fit, what it throws dead-letters the message as `undecodable`. */
export async function validate<T>(schema: StandardSchemaV1<unknown, T>, value: unknown): Promise<T> {
  const result = await schema['~standard'].validate(value);
  if (!result.issues) return result.value;
  const issues = result.issues.slice(0, 10).map(describeIssue).join('; ');
  throw new UndecodableError(`The message does not fit the schema: ${issues}`, 'malformed');
}
