// What SQS allows.

export const BATCH = 10;
/** For one message with its attributes, and for one batch. */
export const MAX_BYTES = 1024 * 1024;
export const MAX_ATTRIBUTES = 10;
/** Counted from the receive, however often it is changed. */
export const MAX_VISIBILITY_SECONDS = 12 * 3600;
export const MAX_DELAY_SECONDS = 900;
export const MAX_RETENTION_SECONDS = 14 * 24 * 3600;
export const MAX_RECEIVE_COUNT = 1000;
