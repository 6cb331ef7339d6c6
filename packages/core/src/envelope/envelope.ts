import type { Headers, Key } from '../contract/wire.ts';
import { REASONS, type Reason } from '../policy/decide.ts';
import { toAscii } from './ascii.ts';
import { type ErrorInfo, isErrorInfo } from './error-info.ts';
import { fromJson, isRecord, mapValues, toJson } from './values.ts';

// A stored format: messages written by every earlier release are still in brokers. See docs/formats.md.
const VERSION = 1;

const BODY_FORMS = ['base64', 'empty', 'tombstone'] as const;

/** The parts of a message that its broker could not store natively. Every reader restores them. */
export interface Carried {
  /** The form that the stored body has. */
  body?: (typeof BODY_FORMS)[number];
  key?: Key;
  subject?: string;
  headers?: Headers;
  properties?: Headers;
}

/** How far one group has got with a message. Every other group ignores it. Times are epoch milliseconds. */
export interface State {
  readonly source: string;
  readonly group: string;
  /** Runs that have failed. */
  readonly attempts: number;
  /** The publish, or the last redrive. */
  readonly since?: number | undefined;
  readonly due?: number | undefined;
  readonly redrives?: number | undefined;
  /** Names the migration that wrote this copy, which thus knows if it is reading its own output. */
  readonly sweep?: string | undefined;
  /** On a canary: `<token> <address>`, for telling its redrive how it ended. */
  readonly canary?: string | undefined;
  /** On a retry: its last run, so that an operator can select it. */
  readonly last?: FailedAt | undefined;
  /** `cancelled` is beside the reason, since a release that met an unknown reason would reject the whole envelope. */
  readonly dead?: FailedAt & { readonly reason: Reason; readonly cancelled?: true | undefined };
}

export interface FailedAt {
  readonly at?: number | undefined;
  readonly error?: ErrorInfo | undefined;
}

export interface Envelope {
  readonly id?: string | undefined;
  readonly carry?: Carried | undefined;
  readonly state?: State | undefined;
}

export function writeEnvelope({ id, carry, state }: Envelope): string {
  const json = carry && {
    body: carry.body,
    key: carry.key === undefined ? undefined : toJson(carry.key),
    subject: carry.subject,
    headers: carry.headers && mapValues(carry.headers, toJson),
    properties: carry.properties && mapValues(carry.properties, toJson),
  };
  return toAscii({ v: VERSION, id, carry: json, state });
}

/** `undefined` unless all of it is well formed. Any producer can write this header, so nothing in it is trusted. */
export function readEnvelope(text: string): Envelope | undefined {
  try {
    const { v, id, carry, state } = JSON.parse(text);
    expect(v === VERSION && optional(id, isText) && optional(state, isState));
    return { id, carry: carry === undefined ? undefined : readCarried(carry), state };
  } catch {
    return undefined;
  }
}

function expect(condition: boolean): asserts condition {
  if (!condition) throw new TypeError('Malformed envelope');
}

const optional = (value: unknown, test: (value: unknown) => boolean): boolean => value === undefined || test(value);
const isText = (value: unknown): boolean => typeof value === 'string';
export const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
/** Later than this, `Date` cannot print it. */
const isTime = (value: unknown): boolean => isCount(value) && (value as number) <= 8.64e15;

/** A broker's time, if an envelope can hold it. On some brokers the producer sets it, to anything. */
export function usableTime(time = Number.NaN): number | undefined {
  return isTime(Math.floor(time)) ? Math.floor(time) : undefined;
}

export function isState(state: unknown): state is State {
  if (!isRecord(state)) return false;
  const { source, group, attempts, since, due, redrives, canary, last, dead } = state;
  const counts = isCount(attempts) && optional(redrives, isCount);
  const times = optional(since, isTime) && optional(due, isTime);
  const history = optional(canary, isText) && optional(last, isFailedAt) && optional(dead, isDeath);
  return isText(source) && isText(group) && counts && times && history;
}

function isFailedAt(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && optional(value.at, isTime) && optional(value.error, isErrorInfo);
}

const isDeath = (dead: unknown): boolean => isFailedAt(dead) && REASONS.includes(dead.reason as Reason);

function readCarried(json: unknown): Carried {
  expect(isRecord(json));
  const { body, subject, headers, properties } = json;
  const key = json.key === undefined ? undefined : fromJson(json.key);
  expect(optional(body, (form) => BODY_FORMS.includes(form as 'empty')) && optional(subject, isText));
  expect(key === undefined || typeof key === 'string' || key instanceof Uint8Array);
  expect(optional(headers, isRecord) && optional(properties, isRecord));
  return {
    body: body as Carried['body'],
    key,
    subject: subject as string | undefined,
    headers: isRecord(headers) ? mapValues(headers, fromJson) : undefined,
    properties: isRecord(properties) ? mapValues(properties, fromJson) : undefined,
  };
}
