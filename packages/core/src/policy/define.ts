import { RedeliverError } from '../errors.ts';
import { checkKeys, type Duration, invalid, oneOf, refuseExtra, toInteger, toMs } from '../options.ts';
import { type Backoff, CEILING_MS, exponential, isKnown } from './backoff.ts';
import { compile, type Matcher, type Test } from './match.ts';
import { waitsOf } from './waits.ts';

export type Action = 'retry' | 'dead-letter' | 'discard';

export interface ScheduleOptions {
  /** Handler runs, the first included: 3 means two retries. It may be `Infinity`. Default 5. */
  readonly attempts?: number;
  /** Default `exponential({ initial: '1s', factor: 4, max: '10m' })`. */
  readonly backoff?: Backoff;
  /** From 0 to 1. It only lengthens: 0.2 turns a wait d into one from d to 1.2 d. Default 0. */
  readonly jitter?: number;
}

/** A rule that retries may have a schedule of its own. What it leaves out comes from the policy. */
export interface RuleOptions extends ScheduleOptions {
  readonly when: Matcher;
  readonly action: Action;
}

export interface PolicyOptions extends ScheduleOptions {
  /** The first that matches the error, or one of its causes, decides. */
  readonly rules?: readonly RuleOptions[];
  /** For an error that nothing else classifies. Default `'dead-letter'`. */
  readonly otherwise?: Action;
  /** Shortens a longer `after`, `Retry-After` or result of a backoff function. Default none. */
  readonly maxDelay?: Duration;
  /** A failure this long after the publish, or the redrive, is final. Default never. */
  readonly giveUpAfter?: Duration;
  /** How often a message may kill the process while it runs alone, before it is dead-lettered. Default 4. */
  readonly maxCrashes?: number;
}

export type Schedule = Required<ScheduleOptions>;

export interface Rule extends Schedule {
  readonly matches: Test;
  readonly action: Action;
}

export interface Policy extends Schedule {
  readonly rules: readonly Rule[];
  readonly otherwise: Action;
  /** `Infinity` unless `maxDelay` is set. */
  readonly maxDelayMs: number;
  /** The wait that brokers are provisioned for. A longer one is made of several. */
  readonly plannedDelayMs: number;
  readonly giveUpAfterMs: number;
  readonly maxCrashes: number;
}

export const DEFAULT_SCHEDULE: Schedule = {
  attempts: 5,
  backoff: exponential({ initial: '1s', factor: 4, max: '10m' }),
  jitter: 0,
};
const PLANNED_DELAY_MS = 15 * 60_000;
const ACTIONS = ['retry', 'dead-letter', 'discard'] as const;
const SCHEDULE_KEYS = ['attempts', 'backoff', 'jitter'] as const;
const DEFINED = Symbol.for('redeliver.policy');
const CODE = 'INVALID_POLICY';

function toSchedule(prefix: string, options: ScheduleOptions, defaults: Schedule): Schedule {
  const { attempts = defaults.attempts, backoff = defaults.backoff, jitter = defaults.jitter } = options;
  if (attempts !== Number.POSITIVE_INFINITY) toInteger(`${prefix}attempts`, attempts, 1, CODE);
  if (typeof backoff !== 'function') invalid(`${prefix}backoff`, `a function, such as fixed('5s')`, backoff, CODE);
  if (typeof jitter !== 'number' || !(jitter >= 0 && jitter <= 1))
    invalid(`${prefix}jitter`, 'from 0 to 1', jitter, CODE);
  return { attempts, backoff, jitter };
}

function toRule(options: RuleOptions, name: string, defaults: Schedule): Rule {
  checkKeys(name, options, ['when', 'action', ...SCHEDULE_KEYS]);
  const action = oneOf(`${name}.action`, options.action, ACTIONS, CODE);
  const unused = SCHEDULE_KEYS.find((key) => action !== 'retry' && options[key] !== undefined);
  if (unused) invalid(`${name}.${unused}`, `left out, since the action is '${action}'`, options[unused], CODE);
  return { matches: compile(`${name}.when`, options.when), action, ...toSchedule(`${name}.`, options, defaults) };
}

/** The policy's own schedule, then those of its rules that retry. */
export function schedulesOf(policy: Schedule & Pick<Policy, 'rules'>): Schedule[] {
  return [policy, ...policy.rules.filter((rule) => rule.action === 'retry')];
}

/** Checks a policy and fills in its defaults. */
export function definePolicy(options: PolicyOptions | Policy = {}, ...extra: never[]): Policy {
  refuseExtra('definePolicy()', extra, 'Merge all options into one object.');
  if (isDefined(options)) return options;
  checkKeys('the policy', options, [...SCHEDULE_KEYS, 'rules', 'otherwise', 'maxDelay', 'giveUpAfter', 'maxCrashes']);
  const { rules: given = [], otherwise = 'dead-letter', maxDelay, giveUpAfter, maxCrashes = 4 } = options;
  if (!Array.isArray(given)) invalid('rules', 'an array', given, CODE);
  const schedule = toSchedule('', options, DEFAULT_SCHEDULE);
  const rules = given.map((rule, index) => toRule(rule, `rules[${index}]`, schedule));

  // Listing the waits also tries out a backoff function, so that a broken one fails here and not on a message.
  const longestMs = Math.max(
    ...schedulesOf({ ...schedule, rules }).map((each) => {
      const longest = Math.max(0, ...waitsOf(each, CEILING_MS));
      return isKnown(each.backoff) ? longest : 0;
    }),
  );
  if (longestMs >= CEILING_MS) {
    throw new RedeliverError(CODE, 'The backoff reaches a year before the attempts run out. Give it a lower "max".');
  }
  const plannedDelayMs = toMs('maxDelay', maxDelay ?? Math.max(PLANNED_DELAY_MS, longestMs), CODE);
  if (plannedDelayMs >= CEILING_MS) invalid('maxDelay', 'less than a year', maxDelay, CODE);
  const policy: Policy = {
    ...schedule,
    rules,
    otherwise: oneOf('otherwise', otherwise, ACTIONS, CODE),
    maxDelayMs: maxDelay === undefined ? Number.POSITIVE_INFINITY : plannedDelayMs,
    plannedDelayMs,
    giveUpAfterMs: giveUpAfter === undefined ? Number.POSITIVE_INFINITY : toMs('giveUpAfter', giveUpAfter, CODE),
    maxCrashes: toInteger('maxCrashes', maxCrashes, 1, CODE),
  };
  return Object.freeze(Object.defineProperty(policy, DEFINED, { value: true }));
}

function isDefined(options: PolicyOptions | Policy): options is Policy {
  return typeof options === 'object' && options !== null && DEFINED in options;
}
