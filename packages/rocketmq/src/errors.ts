import { status as Grpc, type ServiceError } from '@grpc/grpc-js';
import { accessDenied, notProvisioned, RedeliverError, tooLarge, unreachable } from '@redeliver/core/driver';
import { model } from './protocol/stubs.ts';

const { Code } = model;

/** The proxy's answer to a handle whose invisibility has ended. */
export const EXPIRED = Code.INVALID_RECEIPT_HANDLE;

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
