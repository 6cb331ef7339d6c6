import { accessDenied, notProvisioned, RedeliverError, tooLarge, unreachable } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';

const DENIED =
  /AccessDenied|Credentials|Token|Signature|InvalidSecurity|UnrecognizedClient|NotAuthorized|^Kms(?!Throttled)/;
const TOO_LARGE = /TooLong|must be shorter than/;

/** Names a failed call, or a failed entry of a batch. `server` and `queue` are for the message. */
export function classify(thrown: unknown, server: string, queue: string): RedeliverError {
  if (thrown instanceof RedeliverError) return thrown;
  const { name = 'Error', message = '', code, $metadata } = thrown as SdkError;
  // The SDK's error holds the signed request, and the later lines of a signature error quote the session token.
  const cause = Object.assign(new Error(message.split('\n', 1)[0] || code || name), { name, code });
  const status = $metadata?.httpStatusCode;

  if (/QueueDoesNotExist|NonExistentQueue/.test(name)) return notProvisioned(`Queue "${queue}"`, cause);
  if (TOO_LARGE.test(name) || TOO_LARGE.test(message)) return tooLarge(`queue "${queue}"`, cause);
  if (DENIED.test(name) || (status === 403 && !/Throttl|OverLimit/.test(name))) return accessDenied(server, cause);
  if (message === 'Region is missing') {
    return new RedeliverError('INVALID_OPTION', 'SQS needs a region. Pass sqs://eu-west-1, or set AWS_REGION.');
  }
  if (status === undefined && (code !== undefined || name === 'TimeoutError')) return unreachable(server, cause);
  return new RedeliverError('BROKER_ERROR', `${server} failed on queue "${queue}" (${cause.message}).`, { cause });
}

interface SdkError {
  readonly name?: string | undefined;
  readonly message?: string | undefined;
  /** Of a socket. */
  readonly code?: string;
  readonly $metadata?: { readonly httpStatusCode?: number };
}

/** `undefined` for what is not there. */
export function unlessMissing(thrown: unknown): undefined {
  if (!hasCode(thrown, 'NOT_PROVISIONED')) throw thrown;
}

/** `undefined` for what is not there, or not ours to see. */
export function unlessOutOfReach(thrown: unknown): undefined {
  if (!hasCode(thrown, 'NOT_PROVISIONED', 'ACCESS_DENIED')) throw thrown;
}
