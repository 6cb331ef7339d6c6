import { status as Grpc, type ServiceError } from '@grpc/grpc-js';
import { accessDenied, notProvisioned, RedeliverError, tooLarge, unreachable } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import { model } from './protocol/stubs.ts';

const { Code } = model;

/** The proxy's answer to a handle whose invisibility has ended. */
export const EXPIRED = Code.INVALID_RECEIPT_HANDLE;

/**
 * The message is in the broker's log, but its disk or its replica has not confirmed in time. Consumers will get it, so
 * sending it again would only add a duplicate, and another on each try while the replica is slow.
 */
export function isStored(status: model.Status | undefined): boolean {
  const code = status?.getCode();
  return (
    code === Code.MASTER_PERSISTENCE_TIMEOUT ||
    code === Code.SLAVE_PERSISTENCE_TIMEOUT ||
    code === Code.HA_NOT_AVAILABLE
  );
}

/** For `catch`: gives `fallback` if access was denied, and throws anything else again. */
export function ifDenied<T>(fallback: T): (thrown: unknown) => T {
  return (thrown) => {
    if (hasCode(thrown, 'ACCESS_DENIED')) return fallback;
    throw thrown;
  };
}

/** For a call that got no answer from the proxy. */
export function callError(broker: string, error: Pick<ServiceError, 'code' | 'details'>): RedeliverError {
  const cause = new Error(error.details);
  if (error.code === Grpc.UNAUTHENTICATED || error.code === Grpc.PERMISSION_DENIED) return accessDenied(broker, cause);
  if (error.code === Grpc.RESOURCE_EXHAUSTED && /exceeds maximum/.test(error.details)) return tooLarge(broker, cause);
  if (error.code === Grpc.UNAVAILABLE || error.code === Grpc.DEADLINE_EXCEEDED) return unreachable(broker, cause);
  return new RedeliverError('BROKER_ERROR', `${broker} failed a call (${Grpc[error.code]}: ${error.details}).`, {
    cause,
  });
}

/** For an answer that is not OK. */
export function statusError(broker: string, topic: string, status: model.Status | undefined): RedeliverError {
  const code = status?.getCode();
  const cause = new Error(`${code}: ${status?.getMessage()}`);
  switch (code) {
    case Code.UNAUTHORIZED:
    case Code.FORBIDDEN:
      return accessDenied(broker, cause);
    case Code.TOPIC_NOT_FOUND:
      return notProvisioned(`Topic "${topic}"`, cause);
    case Code.CONSUMER_GROUP_NOT_FOUND:
      return notProvisioned(`The consumer group of topic "${topic}"`, cause);
    case Code.PAYLOAD_TOO_LARGE:
    case Code.MESSAGE_BODY_TOO_LARGE:
    case Code.MESSAGE_PROPERTIES_TOO_LARGE:
      return tooLarge(`topic "${topic}"`, cause);
    case Code.MESSAGE_PROPERTY_CONFLICT_WITH_TYPE:
      // A proxy also says this for a while after it has failed to read the type from a broker that was down.
      if (/expected type is UNSPECIFIED/.test(cause.message)) {
        const why = 'Its broker has just been down, or it lacks the attribute message.type';
        return new RedeliverError('BROKER_UNREACHABLE', `${broker} knows no type for topic "${topic}". ${why}.`, {
          cause,
        });
      }
      return new RedeliverError('TOPOLOGY_DIFFERS', `Topic "${topic}" has the wrong message type (${cause.message}).`);
    case Code.ILLEGAL_MESSAGE_TAG:
    case Code.ILLEGAL_MESSAGE_KEY:
    case Code.ILLEGAL_MESSAGE_GROUP:
    case Code.ILLEGAL_MESSAGE_PROPERTY_KEY:
      return new RedeliverError('INVALID_MESSAGE', `${broker} refused the message (${cause.message}).`, { cause });
    default:
      // The proxy has no code for the broker's own size limit, which may be lower than its own.
      if (/the message is illegal/.test(cause.message)) return tooLarge(`topic "${topic}"`, cause);
      return new RedeliverError('BROKER_ERROR', `${broker} failed on topic "${topic}" (${cause.message}).`, { cause });
  }
}
