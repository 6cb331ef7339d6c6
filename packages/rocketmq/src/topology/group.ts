// Each broker has its own copy of a group's settings, and a proxy reads them from any one. A broker that lacks the group
// creates it with stock settings: unordered, with 16 retries.
import { checkDeliveryLimit, type Finding, missing, RedeliverError, type Route } from '@redeliver/core/driver';
import { PROVISION, refuseErrors } from '@redeliver/core/internal';
import type { Admin, GroupConfig, Master, TopicQueue } from '../protocol/admin.ts';
import { groupSettings, MOST_RETRIES } from './plan.ts';

export interface GroupSettings {
  readonly deliveries: number;
  readonly orderly: boolean;
}

const STOCK: GroupSettings = { deliveries: 17, orderly: false };

function checkOrderly({ group, ordering }: Route, orderly: boolean): Finding[] {
  if (orderly === (ordering === 'key')) return [];
  const problem = orderly
    ? `Group "${group}" is orderly, so a waiting retry would block its queue. Set ordering: 'key'.`
    : `Group "${group}" is not orderly, which ordering: 'key' needs.`;
  const fix = `Use another group, or change this one with "mqadmin updateSubGroup -g ${group} -o ${!orderly}".`;
  return [{ severity: 'error', code: 'TOPOLOGY_DIFFERS', problem, fix }];
}

export function checkGroup(route: Route, { deliveries, orderly }: GroupSettings): Finding[] {
  return [...checkOrderly(route, orderly), ...checkDeliveryLimit(`Group "${route.group}"`, deliveries, route)];
}

export function partlyOrderly(group: string, where: string): Finding {
  const problem = `Group "${group}" is not orderly on ${where}, so its messages would run out of order.`;
  return { severity: 'error', code: 'TOPOLOGY_DIFFERS', problem, fix: PROVISION };
}

/** The masters of the source's cluster. A name server may serve several. */
export async function clusterOf(
  admin: Admin,
  source: string,
  sourceQueues: readonly TopicQueue[],
  signal: AbortSignal,
): Promise<Master[]> {
  const masters = await admin.masters(signal);
  const homes = sourceQueues.length > 0 ? sourceQueues.map(({ master }) => master) : masters;
  const clusters = new Set(homes.map(({ cluster }) => cluster));
  if (clusters.size > 1 && sourceQueues.length === 0) {
    const problem = `The name server has several clusters (${[...clusters].join(', ')}).`;
    const fix = `Create topic "${source}" in one, and the rest is made beside it.`;
    throw new RedeliverError('UNSUPPORTED', `${problem} ${fix}`);
  }
  return masters.filter(({ cluster }) => clusters.has(cluster));
}

const isOrderly = (copy: GroupConfig | undefined): boolean => copy?.consumeMessageOrderly === true;

/** Finds a broker that joined, or was down, when the group was provisioned. */
export async function checkGroupOnBrokers(
  admin: Admin,
  route: Route,
  masters: Master[],
  signal: AbortSignal,
): Promise<Finding[]> {
  // With one broker, what the proxy says of the group is all there is to know.
  if (masters.length < 2) return [];
  const copies = await Promise.all(masters.map((master) => admin.group(master, route.group, signal)));
  return copies.flatMap((copy, index) => {
    const broker = `broker "${masters[index]?.name}"`;
    const what = `Group "${route.group}" on ${broker}`;
    if (route.ordering !== 'key' && isOrderly(copy)) return checkOrderly(route, true);
    if (route.ordering === 'key' && !isOrderly(copy)) {
      return copies.some(isOrderly) ? [partlyOrderly(route.group, broker)] : checkOrderly(route, false);
    }
    const limit = checkDeliveryLimit(what, copy ? copy.retryMaxTimes + 1 : STOCK.deliveries, route);
    return copy || limit.length > 0 ? limit : [{ ...missing(what), severity: 'warning' as const }];
  });
}

export async function provisionGroup(
  admin: Admin,
  route: Route,
  masters: Master[],
  signal: AbortSignal,
): Promise<void> {
  const copies = await Promise.all(masters.map((master) => admin.group(master, route.group, signal)));
  // Other subscriptions of the group may rely on its order. If any copy is orderly, a broker created the unordered ones.
  if (copies.some(Boolean)) refuseErrors(checkOrderly(route, copies.some(isOrderly)));
  const { consumeMessageOrderly, retryMaxTimes: least } = groupSettings(route);
  const limits = copies.map((copy) => copy?.retryMaxTimes ?? 0).filter((limit) => limit <= MOST_RETRIES);
  const retryMaxTimes = Math.max(least, ...limits);
  const write = async (master: Master, index: number): Promise<void> => {
    const copy = copies[index];
    if (copy?.retryMaxTimes === retryMaxTimes && isOrderly(copy) === consumeMessageOrderly) return;
    await admin.writeGroup(master, { ...copy, groupName: route.group, retryMaxTimes, consumeMessageOrderly }, signal);
  };
  await Promise.all(masters.map(write));
}
