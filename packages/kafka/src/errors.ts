import { accessDenied, notProvisioned, RedeliverError, tooLarge } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import { errorOf } from './protocol/internals.ts';

export const UNKNOWN_TOPIC = 3;

/** Error codes that kafkajs does not know, mapped to the closest that it does. */
const NEWER_CODES: Record<number, number> = {
  89: 7, // THROTTLING_QUOTA_EXCEEDED passes, as REQUEST_TIMED_OUT does
  100: UNKNOWN_TOPIC, // UNKNOWN_TOPIC_ID
  103: UNKNOWN_TOPIC, // INCONSISTENT_TOPIC_ID
};

/** One broker is unreachable. The call may succeed after a failover. */
export class ConnectionError extends RedeliverError {}

/** The cause of a `ConnectionError` after a timeout. */
export class NoResponse extends Error {
  /** The request that timed out. There is none while connecting. */
  readonly api: string | undefined;

  constructor(message: string, api: string | undefined) {
    super(message);
    this.api = api;
  }
}

/** Kafka's name for an error code, such as `REBALANCE_IN_PROGRESS`. */
export function typeOfCode(errorCode: number): string {
  return errorCode === 0 ? 'NONE' : errorOf(NEWER_CODES[errorCode] ?? errorCode).type;
}

/** Kafka's name for an error that `errorFor` made. */
export function typeOf(error: unknown): string {
  return (error as { cause?: { type?: string } } | undefined)?.cause?.type ?? '';
}

/** Whether the same call may work in a moment, as while a leader changes. */
export function isRetriable(error: unknown): boolean {
  if (error instanceof ConnectionError) return true;
  return hasCode(error, 'BROKER_ERROR') && (error.cause as Retriable)?.retriable === true;
}

type Retriable = { retriable?: boolean } | undefined;

/** `what` is the resource, such as `Topic "orders"`, and `detail` the broker's own explanation. */
export function errorFor(errorCode: number, what: string, detail?: string | null): RedeliverError {
  const cause = errorOf(NEWER_CODES[errorCode] ?? errorCode);
  const said = `${cause.type}: ${detail || cause.message}`;
  if (cause.type.endsWith('AUTHORIZATION_FAILED')) return accessDenied(`${what} on Kafka`, cause);
  switch (cause.type) {
    case 'UNKNOWN_TOPIC_OR_PARTITION':
      return notProvisioned(what, cause);
    case 'MESSAGE_TOO_LARGE':
    case 'RECORD_LIST_TOO_LARGE':
      return tooLarge(`the max.message.bytes of ${what}`, cause);
    case 'INVALID_RECORD':
    case 'INVALID_TIMESTAMP': {
      const fix = 'A compacted topic needs a key, and a topic may limit timestamps.';
      return new RedeliverError('INVALID_MESSAGE', `${what} refused the message (${said}). ${fix}`, { cause });
    }
    case 'INVALID_SESSION_TIMEOUT': {
      const range =
        "between the broker's group.min.session.timeout.ms (6s by default) and group.max.session.timeout.ms";
      return new RedeliverError('INVALID_OPTION', `${what} refused the lease. Set lease ${range}.`, { cause });
    }
    case 'INCONSISTENT_GROUP_PROTOCOL': {
      const problem = `${what} has members with an assignment strategy that Redeliver does not know`;
      const fix = 'Add range, roundrobin, sticky or cooperative-sticky to their strategies, or stop them first.';
      return new RedeliverError('UNSUPPORTED', `${problem}. ${fix}`, { cause });
    }
    default:
      return new RedeliverError('BROKER_ERROR', `${what}: Kafka answered ${said}`, { cause });
  }
}

export function check(errorCode: number, what: string, detail?: string | null): void {
  if (errorCode !== 0) throw errorFor(errorCode, what, detail);
}

export const topicNamed = (topic: string): string => `Topic "${topic}"`;
export const groupNamed = (group: string): string => `Consumer group "${group}"`;

/** Whether the coordinator no longer counts this member in the current generation. */
export const isExpelled = (error: unknown): boolean =>
  /UNKNOWN_MEMBER_ID|ILLEGAL_GENERATION|FENCED_INSTANCE_ID/.test(typeOf(error));
export const isRebalancing = (error: unknown): boolean => typeOf(error) === 'REBALANCE_IN_PROGRESS';
