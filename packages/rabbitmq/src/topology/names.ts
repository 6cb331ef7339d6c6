import { RedeliverError, type Route } from '@redeliver/core/driver';
import { invalid, ladderUpTo } from '@redeliver/core/internal';
import { isShortText } from '../protocol/field-table.ts';

/** A route's queues. These names are a stored format. */
export interface Queues {
  /** Bound to the source. */
  readonly main: string;
  /** Takes due retries and redriven messages. An ordered group has none of its own: those join its main queue. */
  readonly inbox: string;
  readonly deadLetters: string;
  readonly marks: string;
  /** Exists only while an operation runs. */
  readonly lock: string;
  wait(tierMs: number): string;
}

/** Leaves room for a suffix, and for the broker to quote a name and a setting within an error's 255 bytes. */
const LONGEST_PREFIX_BYTES = 200;

const escapePart = (part: string): string => part.replace(/[%:]/g, encodeURIComponent);

/** An exchange that records which group reads a source that is a queue. */
export const ownerExchangeOf = (source: string): string => `redeliver:${escapePart(source)}`;

/** What the names of all the queues that we create begin with. */
export const prefixOf = ({ source, group }: Route): string => `${ownerExchangeOf(source)}:${escapePart(group)}`;

export function queuesOf(route: Route): Queues {
  const { names } = route;
  const prefix = prefixOf(route);
  return {
    main: names.queue ?? prefix,
    inbox: names.retry ?? `${prefix}:retry`,
    deadLetters: names.deadLetters ?? `${prefix}:dead`,
    marks: `${prefix}:marks`,
    lock: `${prefix}:lock`,
    wait: (tierMs) => `${prefix}:wait:${tierMs / 1000}s`,
  };
}

/**
 * The TTLs of a route's wait queues: the fixed series of 1 s, 4 s, 16 s and so on, without the policy's own delays. AMQP
 * cannot list queues, so only a fixed series lets `count` and a migration find the waiting retries of any earlier policy.
 */
export function tiersOf(route: Route): number[] {
  return route.ordering === 'key' ? [] : ladderUpTo(route.tiersMs.at(-1) ?? 0);
}

export function checkName(what: string, name: string): void {
  // The broker drops line breaks from the names that it is given.
  if (name === '' || !isShortText(name) || /[\r\n]/.test(name)) {
    invalid(what, 'one line of 1 to 255 bytes', name, 'INVALID_NAME');
  }
}

export function checkNames(route: Route): void {
  checkName('The source', route.source);
  checkName('The group', route.group);
  for (const [role, name] of Object.entries(route.names)) if (name !== undefined) checkName(`names.${role}`, name);
  for (const key of route.filter) checkName('A routing key in filter', key);
  const prefix = prefixOf(route);
  if (Buffer.byteLength(prefix) > LONGEST_PREFIX_BYTES) {
    invalid('The queue name made of source and group', `at most ${LONGEST_PREFIX_BYTES} bytes`, prefix, 'INVALID_NAME');
  }
  const { main, inbox, deadLetters } = queuesOf(route);
  if (deadLetters === main || deadLetters === inbox) {
    invalid('names.deadLetters', 'a queue that the group does not read', deadLetters, 'INVALID_NAME');
  }
  if (route.ordering === 'key' && route.names.retry !== undefined && inbox !== main) {
    const problem = `With ordering: 'key' everything must reach one consumer through "${main}"`;
    throw new RedeliverError('UNSUPPORTED', `${problem}, so "${inbox}" cannot be used. Remove names.retry.`);
  }
}
