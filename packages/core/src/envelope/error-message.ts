import { show } from '../options.ts';
import { chainOf, fieldOf } from '../policy/thrown.ts';

/** Fields that may hold credentials. A thrown response or request has them in its headers and its configuration. */
const SECRET_FIELD =
  /pass|pwd|secret|token|key|auth|cookie|credential|session|signature|headers|config|request|options/i;
const MAX_FIELDS = 12;
const MAX_DEPTH = 3;
const MAX_MEMBERS = 10;

/** The text of whatever a handler threw, before secrets are scrubbed from it. It never throws. */
export function messageOf(thrown: unknown): string {
  const own = ownMessage(thrown);
  if (own !== '') return own;
  // Node reports a refused dual-stack connection as an AggregateError with no text, and clients wrap that in another.
  const inner = chainOf(thrown).slice(1, MAX_MEMBERS).map(ownMessage);
  return [...new Set(inner)].filter(Boolean).join('; ');
}

function ownMessage(thrown: unknown): string {
  const message = typeof thrown === 'string' ? thrown : fieldOf(thrown, 'message');
  if (typeof message === 'string') return message;
  try {
    if (thrown instanceof Response) return `HTTP ${thrown.status} ${thrown.statusText}`.trim();
    return `Thrown: ${outline(thrown, 0)}`;
  } catch {
    return 'Thrown: an object';
  }
}

/** Like JSON, but bounded, and without what may be secret. Inside, it opens only plain objects and arrays. */
function outline(value: unknown, depth: number): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 16_384));
  if (typeof value !== 'object' || value === null) return show(value);
  if (depth === MAX_DEPTH || ArrayBuffer.isView(value)) return '…';
  const list = (parts: string[], total: number): string => [...parts, ...(total > MAX_FIELDS ? ['…'] : [])].join(', ');
  if (Array.isArray(value)) {
    return `[${list(
      value.slice(0, MAX_FIELDS).map((each) => outline(each, depth + 1)),
      value.length,
    )}]`;
  }
  if (depth > 0 && (fieldOf(value.constructor, 'name') ?? 'Object') !== 'Object') return '…';
  const names = Object.keys(value).filter((name) => !name.startsWith('_'));
  const fields = names
    .slice(0, MAX_FIELDS)
    .map((name) => `${name}: ${SECRET_FIELD.test(name) ? '***' : outline(fieldOf(value, name), depth + 1)}`);
  return `{ ${list(fields, names.length)} }`;
}
