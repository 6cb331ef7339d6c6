// A subscription's lock, as claim records in the notes topic. Everyone reads that queue in the same order and with the
// broker's times, so all agree who came first. The broker's own queue lock would not do: it takes over a minute to
// lapse.
import { randomUUID } from 'node:crypto';
import type { Lock, Route } from '@redeliver/core/driver';
import { pollUntil } from '@redeliver/core/internal';
import type { Clients } from '../clients.ts';
import type { TopicQueue } from '../protocol/admin.ts';
import { ControlReader } from '../protocol/control-records.ts';

/** A claim that is not renewed in this time has lapsed. */
const CLAIM_MS = 35_000;
/** A renewal counts only if it is confirmed this soon after the last one began, well before the claim lapses. */
const IN_TIME_MS = 30_000;

export async function takeLock(
  { admin, sender }: Clients,
  route: Route,
  notes: readonly TopicQueue[],
  signal: AbortSignal,
): Promise<Lock | undefined> {
  const { source, group } = route;
  const holder = randomUUID();
  const write = (held: boolean, signal: AbortSignal) =>
    sender.writeControl(route, 'lock', { source, holder, held }, signal);
  const release = (signal: AbortSignal) => write(false, signal);

  /** Writes a claim, and resolves to the broker's time for it once it can be read. */
  const claim = async (): Promise<number> => {
    const reader = new ControlReader(admin, notes, group, 'lock');
    let claimedAt = 0;
    await reader.skip(signal);
    await write(true, signal);
    await pollUntil(async () => {
      for await (const record of reader.read(signal)) if (record.holder === holder) claimedAt = record.storedAt;
      return claimedAt > 0;
    }, signal);
    return claimedAt;
  };

  const isFirst = async (claimedAt: number): Promise<boolean> => {
    const rivals = new Set<string>();
    // Several queues have no common order, so there any other claim wins.
    let isBehindOurs = false;
    for await (const record of new ControlReader(admin, notes, group, 'lock').read(signal, claimedAt - CLAIM_MS)) {
      if (record.holder === holder) isBehindOurs = notes.length === 1;
      else if (!record.held) rivals.delete(record.holder);
      else if (record.source === source && !isBehindOurs) rivals.add(record.holder);
    }
    return rivals.size === 0;
  };

  let renewedAt = performance.now();
  let held = false;
  try {
    held = await isFirst(await claim());
  } finally {
    // A claim that stayed would keep others out until it lapsed.
    if (!held) await release(signal).catch(() => {});
  }
  if (!held) return undefined;

  const isInTime = (): boolean => performance.now() - renewedAt < IN_TIME_MS;
  return {
    release,
    async renew(signal) {
      const askedAt = performance.now();
      if (isInTime()) await write(true, signal);
      if (!isInTime()) return false;
      renewedAt = askedAt;
      return true;
    },
  };
}
