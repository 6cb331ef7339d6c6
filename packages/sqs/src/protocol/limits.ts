// What SQS allows.

export const BATCH = 10;
/** For one message with its attributes, and for one batch. */
export const MAX_BYTES = 1024 * 1024;
export const MAX_ATTRIBUTES = 10;
/** Counted from the receive, however often it is changed. */
export const MAX_VISIBILITY_SECONDS = 12 * 3600;
/** What is left of that for a wait, after a share for the handler. */
export const MAX_HIDDEN_WAIT_MS = 11 * 3_600_000;
export const MAX_DELAY_SECONDS = 900;
export const MAX_RETENTION_SECONDS = 14 * 24 * 3600;
export const MAX_RECEIVE_COUNT = 1000;
/** How far counts and changed settings may be behind. */
export const LAG_MS = 60_000;
export const RETENTION_LAG_MS = 15 * 60_000;
/** The longest timeout of a Lambda function. */
export const MAX_LAMBDA_SECONDS = 900;
