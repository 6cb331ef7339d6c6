export type ErrorCode =
  | 'INVALID_OPTION'
  | 'UNKNOWN_OPTION'
  | 'INVALID_POLICY'
  | 'INVALID_URL'
  | 'INVALID_NAME'
  | 'INVALID_MESSAGE'
  | 'INVALID_FILE'
  | 'UNSUPPORTED'
  | 'WAIT_TOO_LONG'
  | 'NOT_PROVISIONED'
  | 'SOURCE_TAKEN'
  | 'RECEIVE_LIMIT_TOO_LOW'
  | 'RETENTION_TOO_SHORT'
  | 'UNSAFE_TOPOLOGY'
  | 'MESSAGES_LOST'
  | 'POSITION_LOST'
  | 'TOPOLOGY_DIFFERS'
  | 'NOT_CHECKED'
  | 'BROKER_UNREACHABLE'
  | 'ACCESS_DENIED'
  | 'MESSAGE_TOO_LARGE'
  | 'BROKER_ERROR'
  | 'BUSY'
  | 'INCOMPLETE'
  | 'LETTERS_EXPIRING'
  | 'CALLBACK_FAILED'
  | 'STALLED'
  | 'BATCH_INCOMPLETE'
  | 'CLOSED';

/** Every error that Redeliver raises. The message has the values and the fix; programs should read `code`. */
export class RedeliverError extends Error {
  override name = 'RedeliverError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
