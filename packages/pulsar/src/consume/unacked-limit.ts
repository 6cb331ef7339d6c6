import { RedeliverError } from '@redeliver/core/driver';
import type { Admin } from '../protocol/admin.ts';
import type { TopicSubscription } from '../topology/names.ts';

const CHECK_EVERY_MS = 10_000;

/** What a receiver knows of its own traffic. */
export interface Traffic {
  /** Messages that have arrived so far. */
  readonly arrived: number;
  /** Those that are not settled yet. */
  readonly held: number;
}

/**
 * The broker stops delivering, silently, once too many messages are unacknowledged. This asks whether that is why
 * nothing arrives while we hold some, and warns once for each such stall, until `signal` aborts.
 */
export function watchUnackedLimit(
  admin: Admin,
  source: TopicSubscription,
  traffic: Traffic,
  warn: (cause: unknown) => void,
  signal: AbortSignal,
): void {
  let [checkedAt, warnedAt] = [-1, -1];
  const check = async (): Promise<void> => {
    const { arrived, held } = traffic;
    const quiet = arrived === checkedAt;
    checkedAt = arrived;
    if (!quiet || held === 0 || arrived === warnedAt) return;
    if (!(await admin.backlogs(source, signal)).some(({ blocked }) => blocked)) return;
    warnedAt = arrived;
    const message = `Pulsar delivers no more from ${source.topic} until some messages are acknowledged, and this consumer holds ${held}. Raise the limit with "pulsar-admin topicPolicies set-max-unacked-messages-per-consumer" or "set-max-unacked-messages-per-subscription".`;
    warn(new RedeliverError('STALLED', message));
  };
  // The receiver reports an outage by itself.
  const timer = setInterval(() => check().catch(() => {}), CHECK_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
}
