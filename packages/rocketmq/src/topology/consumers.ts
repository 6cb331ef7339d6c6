// RocketMQ has no count of the messages that consumers hold. It can only show who might hold some.
import type { Route } from '@redeliver/core/driver';
import type { Clients } from '../clients.ts';
import { ifDenied } from '../errors.ts';
import { type Admin, jsonIn, type Master, mastersOf } from '../protocol/admin.ts';
import { type ConsumerId, readConsumerId } from '../protocol/client-id.ts';
import { REPLY, REQUEST } from '../protocol/codes.ts';
import { ControlReader } from '../protocol/control-records.ts';
import { type ClientReport, HEARTBEAT_TOPIC } from '../protocol/heartbeats.ts';
import { FORGOTTEN_AFTER_MS, HEARTBEAT_MS, LONGEST_DELAY_MS, REVIVE_MS } from '../protocol/limits.ts';
import type { Layout } from './layout.ts';

/** A consumer that has missed two heartbeats counts as dead. */
const SILENT_MS = 2.5 * HEARTBEAT_MS;

export interface Consumers {
  /** `undefined` if access was denied. */
  readonly live: number | undefined;
  /** Why messages may be held that no count shows, in a whole sentence. */
  readonly holding: string | undefined;
}

/** Classic consumers, and those of a proxy in LOCAL mode. */
async function connectedTo(
  admin: Admin,
  master: Master,
  { group }: Route,
  signal: AbortSignal,
): Promise<ClientReport[]> {
  const request = { code: REQUEST.connections, fields: { consumerGroup: group }, expected: [REPLY.nobodyConnected] };
  const reply = await admin.ask(master, request, signal);
  if (reply.code === REPLY.nobodyConnected) return [];
  const { connectionSet, subscriptionTable } = jsonIn(reply);
  const common = { group, topics: Object.keys(subscriptionTable), at: Date.now(), left: false };
  return connectionSet.map(({ clientId }: { clientId: string }) => ({ clientId, ...common }));
}

/** Each consumer that has not unregistered, as its latest registration shows it. */
function present(reports: readonly ClientReport[], source: string): (ConsumerId & ClientReport)[] {
  const all = reports.map((report) => ({ ...report, ...readConsumerId(report.clientId) }));
  const latest = new Map(all.sort((a, b) => a.generation - b.generation).map((each) => [each.consumer, each]));
  return [...latest.values()].filter(({ left, leaseMs, topics }) => !left && leaseMs !== 0 && topics.includes(source));
}

/** Until when each consumer with a long lease may hold messages. The proxies forget it sooner than that. */
async function longLeases(
  admin: Admin,
  route: Route,
  layout: Layout,
  signal: AbortSignal,
): Promise<[string, number][]> {
  const reader = new ControlReader(admin, layout.queues.notes, route.group, 'lease');
  const leases = new Map<string, number>();
  for await (const { source, consumer, until } of reader.read(signal, Date.now() - 2 * LONGEST_DELAY_MS)) {
    if (source === route.source) leases.set(consumer, until);
  }
  return [...leases];
}

/** `isOwn` names the receivers of the operation that asks. */
export async function findConsumers(
  { admin, heartbeats }: Clients,
  route: Route,
  layout: Layout,
  isOwn: (consumer: string) => boolean,
  signal: AbortSignal,
): Promise<Consumers> {
  const reports = await Promise.all([
    heartbeats.of(route.group, signal),
    ...mastersOf(layout.queues.source).map((master) => connectedTo(admin, master, route, signal)),
  ]).catch(ifDenied(undefined));
  if (!reports) {
    const allow = `Allow Get on Group:${route.group}, and Get and Sub on Topic:${HEARTBEAT_TOPIC}.`;
    return { live: undefined, holding: `Consumers may be holding messages, but access to them was denied. ${allow}` };
  }

  const others = present(reports.flat(), route.source).filter(({ consumer }) => !isOwn(consumer));
  const now = Date.now();
  const live = others.filter(({ at }) => at > now - SILENT_MS).length;
  if (live > 0)
    return { live, holding: 'The group has consumers, and RocketMQ does not count the messages that they hold.' };

  const heldUntil = [
    ...others.map(({ at, leaseMs = FORGOTTEN_AFTER_MS }) => at + HEARTBEAT_MS + leaseMs + REVIVE_MS),
    ...(await longLeases(admin, route, layout, signal)).flatMap(([consumer, until]) => (isOwn(consumer) ? [] : until)),
  ];
  const silent = 'A consumer has gone silent, and RocketMQ hides the messages that it held until their lease ends.';
  return { live, holding: heldUntil.some((until) => until > now) ? silent : undefined };
}
