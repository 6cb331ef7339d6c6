import type { Expiry, Route } from '@redeliver/core/driver';
import { hasCode } from '@redeliver/core/internal';
import type { Admin } from '../protocol/admin.ts';
import { topicsOf } from '../topology/names.ts';

/** Pulsar's default is no time to live. Where the setting cannot be read, `inspect` warns of that. */
export async function expiry(admin: Admin, route: Route, signal: AbortSignal): Promise<Expiry | undefined> {
  if (!admin.configured) return undefined;
  try {
    const seconds = await admin.policy<number>(topicsOf(route).deadLetters.topic, 'messageTTL', signal);
    return seconds ? { retentionMs: seconds * 1000 } : undefined;
  } catch (error) {
    if (hasCode(error, 'ACCESS_DENIED', 'UNSUPPORTED')) return undefined;
    throw error;
  }
}
