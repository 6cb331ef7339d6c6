import type { State } from '../envelope/envelope.ts';
import type { ErrorInfo } from '../envelope/error-info.ts';
import type { Reason } from '../policy/decide.ts';

/** Why a message is a dead letter. Times are epoch milliseconds, and missing where another writer left none. */
export interface Failure {
  readonly reason: Reason;
  /** Handler runs since the publish or the last redrive. For `crashed`, runs that killed the process are not in it. */
  readonly attempts: number;
  readonly error: ErrorInfo | undefined;
  readonly source: string;
  readonly group: string;
  /** The publish, or the last redrive. */
  readonly publishedAt: number | undefined;
  readonly failedAt: number | undefined;
  readonly redrives: number;
}

export function toFailure({ source, group, attempts, since, redrives = 0, dead }: State): Failure {
  const reason = dead?.cancelled ? 'cancelled' : (dead?.reason ?? 'broker');
  return { reason, attempts, error: dead?.error, source, group, publishedAt: since, failedAt: dead?.at, redrives };
}

export function toState({ source, group, attempts, publishedAt, redrives, reason, failedAt, error }: Failure): State {
  const why = reason === 'cancelled' ? ({ reason: 'broker', cancelled: true } as const) : { reason };
  const dead = { ...why, at: failedAt, error };
  return { source, group, attempts, since: publishedAt, redrives: redrives || undefined, dead };
}
