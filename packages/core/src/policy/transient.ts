import { chainOf, fieldOf, nameOf } from './thrown.ts';

/** How one client marks a failure that may pass by itself. */
interface Signs {
  /** Values of the error's `code`, `codeName`, `errorLabels` or name. */
  readonly codes?: string;
  /** For errors that have nothing but their text. */
  readonly messages?: readonly RegExp[];
}

const CLIENTS: Readonly<Record<string, Signs>> = {
  node: {
    codes: `ECONNRESET ECONNREFUSED ECONNABORTED EPIPE ETIMEDOUT EAI_AGAIN ENOTFOUND EHOSTUNREACH EHOSTDOWN ENETUNREACH
      ENETDOWN ERR_SOCKET_CONNECTION_TIMEOUT ERR_STREAM_PREMATURE_CLOSE TimeoutError`,
    // Many clients keep only the text of the socket's error.
    messages: [
      /\b(connect|read|write|getaddrinfo) (ECONN[A-Z]+|ETIMEDOUT|EPIPE|EAI_AGAIN|ENOTFOUND)\b/,
      /socket hang up/,
    ],
  },
  fetch: { codes: 'UND_ERR_SOCKET UND_ERR_CONNECT_TIMEOUT UND_ERR_HEADERS_TIMEOUT UND_ERR_BODY_TIMEOUT' },
  axios: { messages: [/^stream has been aborted$/] },
  aws: {
    codes: `Throttling ThrottlingException ThrottledException RequestThrottled TooManyRequestsException SlowDown
      RequestLimitExceeded ProvisionedThroughputExceededException TransactionConflictException RequestTimeout`,
  },
  grpc: { messages: [/^(14 UNAVAILABLE|4 DEADLINE_EXCEEDED|10 ABORTED):/, /^8 RESOURCE_EXHAUSTED:(?!.*larger than)/] },
  pg: {
    // SQLSTATEs: lost connections, serialization and deadlock, too many connections, timeouts, and a server that restarts.
    codes: '08000 08001 08003 08004 08006 40001 40P01 53300 55P03 57014 25P03 25P04 57P05 57P01 57P02 57P03',
    messages: [
      /^Connection terminated/,
      /^(timeout exceeded when trying to connect|timeout expired|Query read timeout)$/,
      /^Client has encountered a connection error/,
    ],
  },
  mysql2: {
    codes: `PROTOCOL_CONNECTION_LOST PROTOCOL_SEQUENCE_TIMEOUT ER_LOCK_DEADLOCK ER_LOCK_WAIT_TIMEOUT ER_QUERY_TIMEOUT
      ER_QUERY_INTERRUPTED ER_CON_COUNT_ERROR ER_TOO_MANY_USER_CONNECTIONS ER_SERVER_SHUTDOWN
      ER_CLIENT_INTERACTION_TIMEOUT`,
    messages: [/connection is in closed state$/, /^(Queue limit reached|No connections available)\.$/],
  },
  mongodb: {
    codes: `MongoNetworkError MongoNetworkTimeoutError MongoServerSelectionError MongooseServerSelectionError
      MongoPoolClearedError PoolClearedOnNetworkError MongoWaitQueueTimeoutError MongoOperationTimeoutError
      TransientTransactionError RetryableWriteError WriteConflict MaxTimeMSExpired NotWritablePrimary
      InterruptedAtShutdown InterruptedDueToReplStateChange ShutdownInProgress`,
  },
  redisServer: { messages: [/^(LOADING|BUSY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|READONLY) /] },
  ioredis: {
    codes: 'MaxRetriesPerRequestError',
    messages: [/^(Connection is closed\.|Command timed out)$/, /^Stream isn't writeable/],
  },
  redis: {
    messages: [/^(Socket closed unexpectedly|Connection timeout|The client is (offline|closed))$/, /^Socket timeout/],
  },
  redeliver: { codes: 'BROKER_UNREACHABLE' },
};

const CODES = new Set<unknown>(Object.values(CLIENTS).flatMap(({ codes }) => codes?.split(/\s+/) ?? []));
const MESSAGES = Object.values(CLIENTS).flatMap(({ messages = [] }) => messages);
const HTTP_STATUSES = new Set<unknown>([408, 429, 502, 503, 504]);
const LONGEST_MESSAGE = 1000;

function statusesOf(error: unknown): unknown[] {
  return [
    ...[error, fieldOf(error, 'response')].flatMap((each) => [fieldOf(each, 'status'), fieldOf(each, 'statusCode')]),
    fieldOf(fieldOf(error, '$metadata'), 'httpStatusCode'),
  ];
}

function isTransient(error: unknown): boolean {
  const codes = [nameOf(error), ...['code', 'codeName', 'errorLabels'].flatMap((field) => fieldOf(error, field))];
  // axios does not say why a request was cancelled, but keeps the signal that did it.
  if (codes.includes('ERR_CANCELED'))
    codes.push(nameOf(fieldOf(fieldOf(fieldOf(error, 'config'), 'signal'), 'reason')));
  const message = fieldOf(error, 'message');
  return (
    codes.some((code) => CODES.has(code)) ||
    statusesOf(error).some((status) => HTTP_STATUSES.has(status)) ||
    // AWS documents its own 500s as worth a retry.
    fieldOf(error, '$fault') === 'server' ||
    (typeof message === 'string' && MESSAGES.some((pattern) => pattern.test(message.slice(0, LONGEST_MESSAGE))))
  );
}

/**
 * A matcher for lost connections, timeouts, deadlocks and throttling, as common database, cache, RPC and HTTP clients
 * report them: `{ when: transientErrors, action: 'retry' }`. It searches the error's causes.
 */
export function transientErrors(error: unknown): boolean {
  return chainOf(error).some(isTransient);
}

/** Whether a decoder's error says that something it calls is down. Any 5xx does, since it is no verdict on the message. */
export function isOutage(error: unknown): boolean {
  return isTransient(error) || statusesOf(error).some((status) => typeof status === 'number' && status >= 500);
}
