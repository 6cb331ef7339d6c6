import { fieldOf } from './errors.ts';

const NAMES_AND_CODES = new Set<unknown>([
  ...['ECONNRESET', 'ECONNREFUSED', 'ECONNABORTED', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN', 'ENOTFOUND'],
  ...['EHOSTUNREACH', 'EHOSTDOWN', 'ENETUNREACH', 'ENETDOWN', 'TimeoutError'],
  ...['UND_ERR_SOCKET', 'UND_ERR_CONNECT_TIMEOUT', 'UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT'],
  ...['Throttling', 'ThrottlingException', 'TooManyRequestsException', 'RequestLimitExceeded', 'SlowDown'],
  ...['ProvisionedThroughputExceededException', 'BROKER_UNREACHABLE'],
]);

const HTTP_STATUSES = new Set<unknown>([408, 429, 502, 503, 504]);

/** A matcher for network failures, timeouts and throttling: `{ when: transientErrors, action: 'retry' }`. */
export function transientErrors(error: unknown): boolean {
  const response = fieldOf(error, 'response');
  const statuses = [
    ...[error, response].flatMap((each) => [fieldOf(each, 'status'), fieldOf(each, 'statusCode')]),
    fieldOf(fieldOf(error, '$metadata'), 'httpStatusCode'),
  ];
  return (
    NAMES_AND_CODES.has(fieldOf(error, 'code')) ||
    NAMES_AND_CODES.has(fieldOf(error, 'name')) ||
    statuses.some((status) => HTTP_STATUSES.has(status))
  );
}
