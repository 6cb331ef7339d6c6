import { accessDenied, notProvisioned, tooLarge, unreachable } from '@redeliver/core/driver';

/** The client's errors have no code, but end in the name of a result: `Failed to send message: MessageTooBig`. */
function resultName(error: unknown): string {
  return (error instanceof Error && /^Failed to .*: (?:Result)?(\w+)$/.exec(error.message)?.[1]) || '';
}

/** Whether another consumer has the subscription to itself, or has it with another type. */
export function isBusy(error: unknown): boolean {
  return resultName(error) === 'ConsumerBusy';
}

/** Gives a code to each error of the client that has one, and returns the others as they are. */
export function classify(error: unknown, broker: string, topic: string): unknown {
  switch (resultName(error)) {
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
    default:
      return error;
  }
}
