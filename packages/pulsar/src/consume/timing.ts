// The broker checks delayed messages once a second, so `deliverAt` is up to 1.5 s early and 1.3 s late.

/** How far ahead of its due time we ask for a retry. A shorter wait is not delayed by the broker at all. */
export const ASK_EARLY_MS = 1500;
/** How far ahead of its `deliverAt` the broker may hand a message over, with room to spare. */
export const BROKER_EARLY_MS = 2000;
/** The longest that a retry waits in memory. */
export const HOLD_MS = ASK_EARLY_MS + BROKER_EARLY_MS;
/** How long the acks of a producer's batch wait for each other. */
export const ACK_GATHER_MS = 25;
/** The client sends acks every 100 ms, and does not say when it has. */
export const ACK_FLUSH_MS = ACK_GATHER_MS + 150;
