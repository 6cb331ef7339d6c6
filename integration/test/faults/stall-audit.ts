/** Past the wait for a lease, a reconnection, and the time that a consumer takes to report a stall. */
const SILENT_MS = 60_000;
/** A consumer with nothing to do but its own healthy messages waits only for the process to fall quiet. */
const NEIGHBOUR_SILENT_MS = 7000;
const NEIGHBOUR_MS = 40_000;
/** How long an event explains a wait. A breaker's does not, since nothing behind the simulated handlers is ever down. */
const EXPLAINS_MS = { stalled: 310_000, isolation: 30_000, error: 10_000, disconnected: 10_000 };

/** Checks that while healthy messages wait, consumers run them or say why not. Times are the broker's. */
export function stallAudit(now: () => number) {
  const stalls = new Set<string>();
  let explainedUntil = 0;
  let excusedAt = now();
  const isSilent = (sinceMs: number, limitMs: number) => now() - Math.max(sinceMs, explainedUntil) > limitMs;
  return {
    stalls,
    listenTo(consumer) {
      for (const [name, forMs] of Object.entries(EXPLAINS_MS)) {
        // A release that lacks an event refuses its name.
        try {
          consumer.on(name, () => {
            explainedUntil = Math.max(explainedUntil, now() + forMs);
          });
        } catch {}
      }
    },
    /** A healthy message has started, or a fault has struck. */
    excuse() {
      excusedAt = now();
    },
    check(healthyWait: boolean, neighbourWaitsSince: number | undefined) {
      if (!healthyWait) excusedAt = now();
      if (isSilent(excusedAt, SILENT_MS)) stalls.add('healthy messages waited in silence');
      if (neighbourWaitsSince === undefined) return;
      if (isSilent(neighbourWaitsSince, NEIGHBOUR_SILENT_MS)) stalls.add('another subscription waited in silence');
      if (now() - neighbourWaitsSince > NEIGHBOUR_MS) stalls.add('another subscription was starved');
    },
  };
}
