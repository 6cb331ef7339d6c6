import {
  accessDenied,
  notProvisioned,
  RedeliverError,
  type Result,
  tooLarge,
  unreachable,
} from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';

const DENIED = /AccessDenied|Credentials|Token|Signature|InvalidSecurity|UnrecognizedClient|NotAuthorized|^Kms/i;
const TOO_LARGE = /TooLong|must be shorter than/;
const THROTTLED = /Throttl/;
/** The SDK sets its clock by the answer, so the next request passes. */
const SKEWED = /RequestExpired|RequestTimeTooSkewed|RequestInTheFuture|Signature (expired|not yet current)/;
const NO_CREDENTIALS = /ProviderError$/;
const TIMED_OUT = /time.?out|timed out|ECONN|EAI_AGAIN|EHOSTUNREACH|socket hang up/i;

/** Whether SQS certainly did not act on a request, for a reason that often passes within a moment. */
export function isWorthRepeating(thrown: unknown): boolean {
  const { name = '' } = thrown as SdkError;
  return THROTTLED.test(name) || NO_CREDENTIALS.test(name) || isSkewed(thrown as SdkError);
}

const isSkewed = ({ name, message, $metadata }: SdkError): boolean =>
  $metadata?.clockSkewCorrected === true || SKEWED.test(`${name} ${message}`);

/**
 * Gives a failed call, or a failed entry of a batch, its code. `server` and `queue` are for the message. `hadCredentials` tells a
 * provider that is down from credentials that were never set up.
 */
export function classify(thrown: unknown, server: string, queue: string, hadCredentials = true): RedeliverError {
  if (thrown instanceof RedeliverError) return thrown;
  const { name = 'Error', message = '', code, $metadata } = thrown as SdkError;
  // The SDK's error holds the signed request, and the later lines of a signature error quote the session token.
  const cause = Object.assign(new Error(message.split('\n', 1)[0] || code || name), { name, code });
  const status = $metadata?.httpStatusCode;

  if (/QueueDoesNotExist|NonExistentQueue/.test(name)) return notProvisioned(`Queue "${queue}"`, cause);
  if (TOO_LARGE.test(name) || TOO_LARGE.test(message)) return tooLarge(`queue "${queue}"`, cause);
  if (NO_CREDENTIALS.test(name)) {
    if (!hadCredentials && !TIMED_OUT.test(message)) return accessDenied(server, cause);
    return unreachable(`the provider of credentials for ${server}`, cause);
  }
  if (name === 'OverLimit') {
    const problem = `Queue "${queue}" has as many messages in flight as SQS allows, so it delivers no others.`;
    const fix = `Shorten the waits, or leave mode: 'native', where every waiting retry is in flight.`;
    return new RedeliverError('STALLED', `${problem} ${fix}`, { cause });
  }
  if ((DENIED.test(name) || status === 403) && !isWorthRepeating(thrown)) return accessDenied(server, cause);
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
  readonly $metadata?: { readonly httpStatusCode?: number; readonly clockSkewCorrected?: boolean };
}

/** Whether SQS answered with one of these errors. */
export function isNamed(thrown: unknown, names: RegExp): boolean {
  return names.test(((thrown as Error).cause as Error | undefined)?.name ?? '');
}

/** A message that another receiver has taken is no failure. */
export function throwIfFailed(results: readonly Result[]): void {
  for (const result of results) if ('cause' in result) throw result.cause;
}

/** For `catch`: turns a missing queue into `undefined`. */
export function unlessMissing(thrown: unknown): undefined {
  if (!hasCode(thrown, 'NOT_PROVISIONED')) throw thrown;
}

/** For `catch`: turns a queue that is missing, or denied to this role, into `undefined`. */
export function unlessMissingOrDenied(thrown: unknown): undefined {
  if (!hasCode(thrown, 'NOT_PROVISIONED', 'ACCESS_DENIED')) throw thrown;
}
