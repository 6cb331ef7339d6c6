// A handler may throw any value, so nothing here assumes an Error, and nothing here throws.

/** Reads a field of whatever a handler threw, where even that can throw. */
export function fieldOf(thrown: unknown, field: PropertyKey): unknown {
  try {
    return (thrown as Record<PropertyKey, unknown> | undefined)?.[field];
  } catch {
    return undefined;
  }
}

const GENERIC_NAME = /^(aggregate|range|reference|syntax|type)?error$/i;

/** The error's name, or its class's where it has only a generic one, as `class OutOfStock extends Error {}` does. */
export function nameOf(thrown: unknown): string {
  const given = fieldOf(thrown, 'name');
  const name = typeof given === 'string' && given !== '' ? given : 'Error';
  if (typeof thrown !== 'object' || !GENERIC_NAME.test(name)) return name;
  const className = fieldOf(fieldOf(thrown, 'constructor'), 'name');
  return typeof className === 'string' && !['', 'Object', 'Error'].includes(className) ? className : name;
}

const MAX_DEPTH = 16;
const MAX_BRANCHES = 100;

/** Its cause, and the members of an `AggregateError`: cut to one past the limit, so that the caller sees the excess. */
function innerErrors(thrown: unknown): unknown[] {
  try {
    const { cause, errors, name } = Object(thrown);
    const aggregates = Array.isArray(errors) && (thrown instanceof AggregateError || name === 'AggregateError');
    return [...(cause == null ? [] : [cause]), ...(aggregates ? errors.slice(0, MAX_BRANCHES + 1) : [])];
  } catch {
    return [];
  }
}

/**
 * Each way from the error down to an innermost cause, outermost first. An `AggregateError` has one for each member. If
 * there are too many to follow, the last branch ends at the aggregate, and stands for all the rest.
 */
export function branchesOf(thrown: unknown): unknown[][] {
  if (innerErrors(thrown).length === 0) return [[thrown]];
  const branches: unknown[][] = [];
  const follow = (branch: unknown[]): void => {
    const inner = branch.length < MAX_DEPTH ? innerErrors(branch.at(-1)).filter((each) => !branch.includes(each)) : [];
    const followedAll = inner.every((each) => {
      if (branches.length >= MAX_BRANCHES) return false;
      follow([...branch, each]);
      return true;
    });
    if (inner.length === 0 || !followedAll) branches.push(branch);
  };
  follow([thrown]);
  return branches;
}

/** The error, its causes and its aggregated errors, each once, outermost first. */
export function chainOf(thrown: unknown): unknown[] {
  const branches = branchesOf(thrown);
  return branches.length === 1 ? (branches[0] as unknown[]) : [...new Set(branches.flat())];
}
