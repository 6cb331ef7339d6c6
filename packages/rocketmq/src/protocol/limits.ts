// What a stock broker and proxy allow, and how late they are.

const HOUR_MS = 3_600_000;

export const MAX_BODY_BYTES = 4 * 1024 * 1024;
export const MAX_PROPERTIES = 128;
/** Most messages from one receive or pull. */
export const MAX_FETCH = 32;
/** A cursor's page ends once it has this much. */
export const PAGE_BYTES = 12 * 1024 * 1024;
/** Short, since stopping waits for open polls. A stock proxy raises it to 5 s. */
export const POLL_MS = 1000;
export const SHORTEST_LEASE_MS = 10_000;
/** The longest invisibility. Delayed copies keep to it too, so that no stored message waits longer. */
export const LONGEST_DELAY_MS = 12 * HOUR_MS;
/** A message is not left invisible past this age, since the broker drops it at its retention, waiting or not. */
export const OLDEST_IN_PLACE_MS = 24 * HOUR_MS;
/** The broker forgets who holds a FIFO queue after this. */
export const LONGEST_HOLD_MS = 24 * HOUR_MS;
export const RETENTION_MS = 72 * HOUR_MS;
/** The broker's timer ticks once a second. It keeps no shorter wait. */
export const TICK_MS = 1000;
/** From the end of a message's invisibility until it can be received. */
export const REVIVE_MS = 6000;
/** Between a consumer's heartbeats, as in RocketMQ's own clients. */
export const HEARTBEAT_MS = 10_000;
/** A proxy forgets a consumer that has sent no heartbeat for this long. */
export const FORGOTTEN_AFTER_MS = 120_000;
