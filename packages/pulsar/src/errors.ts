import { accessDenied, notProvisioned, RedeliverError, tooLarge, unreachable } from '@redeliver/core/driver';
import { formatMs } from '@redeliver/core/internal';
import { resultName } from './protocol/client-internals.ts';
import type { Failure } from './protocol/protobuf.ts';

/** The client's names for the protocol's error codes that `classify` knows. */
const RESULTS: Readonly<Record<number, string | undefined>> = {
  3: 'AuthenticationError',
  4: 'AuthorizationError',
  6: 'ServiceUnitNotReady',
  7: 'ProducerBlockedQuotaExceededError',
  8: 'ProducerBlockedQuotaExceededException',
  11: 'TopicNotFound',
  18: 'IncompatibleSchema',
};

/** An error that a broker has sent on a connection of our own. */
export class ServerError extends Error {
  readonly result: string | undefined;

  constructor({ code, message }: Failure) {
    super(message);
    this.result = RESULTS[code];
  }
}

export function anotherReader(topic: string, waitedMs: number): RedeliverError {
  const message = `Topic ${topic} has had another reader for ${formatMs(waitedMs)}, and allows one at a time. Try again when that has finished.`;
  return new RedeliverError('BROKER_ERROR', message);
}

/** Whether another consumer has the subscription to itself, or has it with another type. */
export function isBusy(error: unknown): boolean {
  return resultName(error) === 'ConsumerBusy';
}

export function isSchemaRefused(error: unknown): boolean {
  return resultName(error) === 'IncompatibleSchema';
}

/** Gives a code to each error of the client or the broker that has one, and returns the others as they are. */
export function classify(error: unknown, broker: string, topic: string): unknown {
  switch (error instanceof ServerError ? error.result : resultName(error)) {
    case 'AlreadyClosed':
    case 'ConnectError':
    case 'Disconnected':
    case 'NotConnected':
    case 'Retryable':
    case 'ServiceUnitNotReady':
    case 'TimeOut':
      return unreachable(broker, error);
    case 'AuthenticationError':
    case 'AuthorizationError':
    case 'ErrorGettingAuthenticationData':
      return accessDenied(broker, error);
    case 'SubscriptionNotFound':
    case 'TopicNotFound':
      return notProvisioned(`Topic ${topic}, or its subscription,`, error);
    case 'MessageTooBig':
      return tooLarge(`topic ${topic}`, error);
    case 'IncompatibleSchema': {
      const message = `Topic ${topic} refuses the schema that was declared, or requires one. Pass the topic's schema to pulsar() as producer.schema or consumer.schema.`;
      return new RedeliverError('TOPOLOGY_DIFFERS', message, { cause: error });
    }
    case 'ProducerBlockedQuotaExceededError':
    case 'ProducerBlockedQuotaExceededException': {
      const message = `Topic ${topic} has reached its backlog quota and takes no messages. Empty it, or raise the quota with "pulsar-admin topicPolicies set-backlog-quota".`;
      return new RedeliverError('BROKER_ERROR', message, { cause: error });
    }
    default:
      return error;
  }
}
