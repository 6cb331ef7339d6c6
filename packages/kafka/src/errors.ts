import { accessDenied, notProvisioned, RedeliverError, tooLarge } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import { errorOf } from './protocol/internals.ts';

export const UNKNOWN_TOPIC = 3;

/** Kafka's name for an error code, such as `REBALANCE_IN_PROGRESS`. */
export function typeOfCode(errorCode: number): string {
  return errorCode === 0 ? 'NONE' : errorOf(errorCode).type;
}

/** Kafka's name for an error that `errorFor` made. */
export function typeOf(error: unknown): string {
  return (error as { cause?: { type?: string } } | undefined)?.cause?.type ?? '';
}

/** Whether Kafka has said that the same request may work in a moment, as while a leader changes. */
export function isRetriable(error: unknown): boolean {
  return hasCode(error, 'BROKER_ERROR') && (error.cause as Retriable)?.retriable === true;
}

type Retriable = { retriable?: boolean } | undefined;

/** `what` is the resource, such as `Topic "orders"`, and `detail` the broker's own explanation. */
export function errorFor(errorCode: number, what: string, detail?: string | null): RedeliverError {
  const cause = errorOf(errorCode);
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
    default:
      return new RedeliverError('BROKER_ERROR', `${what}: Kafka answered ${said}`, { cause });
  }
}

export function check(errorCode: number, what: string, detail?: string | null): void {
  if (errorCode !== 0) throw errorFor(errorCode, what, detail);
}

export const topicNamed = (topic: string): string => `Topic "${topic}"`;
export const groupNamed = (group: string): string => `Consumer group "${group}"`;
