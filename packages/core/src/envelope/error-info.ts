import { chainOf, fieldOf, nameOf } from '../policy/thrown.ts';
import type { Scrub } from '../secrets.ts';
import { toAscii } from './ascii.ts';
import { messageOf } from './error-message.ts';

export interface CauseInfo {
  readonly name: string;
  readonly code?: string | number | undefined;
  readonly message: string;
}

/** What a dead letter keeps of an error. */
export interface ErrorInfo extends CauseInfo {
  readonly stack?: string | undefined;
  /** Outermost first, with the members of an `AggregateError`. */
  readonly causes?: readonly CauseInfo[] | undefined;
}

/** Text is cut to this before it is scrubbed: far more than is kept, so that no half of a secret is left. */
const MAX_READ = 16_384;
const MAX_DESCRIBED = 16;
const MAX_CAUSES = 4;

/** Describes whatever a handler threw. It never throws. The stack costs more than all the rest. */
export function describe(thrown: unknown, scrub: Scrub, withStack = true): ErrorInfo {
  const text = (value: unknown): string | undefined =>
    typeof value === 'string' ? scrub(value.slice(0, MAX_READ)) : undefined;
  const chain = chainOf(thrown)
    .slice(0, MAX_DESCRIBED)
    .map((error): CauseInfo => {
      const code = fieldOf(error, 'code') ?? statusOf(error);
      return {
        name: text(nameOf(error)) as string,
        code: Number.isFinite(code) ? (code as number) : text(code),
        message: text(messageOf(error)) as string,
      };
    });
  const { name, code, message } = chain.shift() as CauseInfo;
  return { name, code, message, stack: withStack ? text(fieldOf(thrown, 'stack')) : undefined, causes: chain };
}

/** A thrown object's status stands for its code. It is read first, since reading a stack formats it. */
function statusOf(thrown: unknown): unknown {
  const status = fieldOf(thrown, 'status');
  return status === undefined || fieldOf(thrown, 'stack') ? undefined : status;
}

/** Cuts text until it takes at most `bytes` in an envelope, where one character can take six. */
function clip(text: string, bytes: number): string {
  if (text.length * 6 <= bytes || (text.length <= bytes && !/[^ !#-[\]-~]/.test(text))) return text;
  let kept = text.slice(0, bytes);
  for (let size = toAscii(kept).length; size > bytes + 2; size = toAscii(kept).length) {
    kept = kept.slice(0, Math.floor((kept.length * bytes) / size));
  }
  return kept.length < text.length ? `${kept.replace(/[\ud800-\udbff]$/, '')}…` : text;
}

function clipCause({ name, code, message }: CauseInfo, messageBytes: number): CauseInfo {
  return {
    name: clip(name, 100),
    code: typeof code === 'string' ? clip(code, 100) : code,
    message: clip(message, messageBytes),
  };
}

/** At most 6 KB in an envelope. */
export function bounded(error: ErrorInfo): ErrorInfo {
  return {
    ...clipCause(error, 1000),
    stack: error.stack && clip(error.stack, 2500),
    causes: (error.causes ?? []).slice(0, MAX_CAUSES).map((cause) => clipCause(cause, 300)),
  };
}

/** For a message near the broker's size limit. */
export function trimmed(error: ErrorInfo): ErrorInfo {
  return clipCause(error, 120);
}

/** What a waiting retry keeps: enough to select it by, and little, since every hop copies it. */
export function briefError(error: ErrorInfo): ErrorInfo {
  const causes = error.causes?.slice(0, MAX_CAUSES).map((cause) => clipCause(cause, 60));
  const { name, code, message } = clipCause(error, 200);
  return { name, code, message, causes: causes?.length ? causes : undefined };
}

/** Whether a value that was read from a broker or a file, or returned by a user's function, has the right shape. */
export function isErrorInfo(value: unknown): value is ErrorInfo {
  const { stack = '', causes = [] } = Object(value) as ErrorInfo;
  return isCause(value) && typeof stack === 'string' && Array.isArray(causes) && causes.every(isCause);
}

function isCause(value: unknown): boolean {
  const { name, message, code = '' } = Object(value) as CauseInfo;
  return typeof name === 'string' && typeof message === 'string' && ['string', 'number'].includes(typeof code);
}
