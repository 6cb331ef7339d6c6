import { RedeliverError, type Route } from '@redeliver/core/driver';
import type { Consumer, SubscriptionType } from 'pulsar-client';
import type { Connection, ConsumerConfig } from '../connection.ts';
import { isBusy } from '../errors.ts';
import { describe } from '../topology/names.ts';

/** A sweep that was not told the ordering joins whichever kind of consumers are running. */
export function subscriptionTypes({ ordering }: Route, sweep: boolean): SubscriptionType[] {
  if (ordering === 'key') return ['KeyShared'];
  return sweep && ordering === undefined ? ['Shared', 'KeyShared'] : ['Shared'];
}

/** Subscribes with the first of `types` that the subscription's other consumers allow. */
export async function join(
  connection: Connection,
  config: ConsumerConfig,
  types: readonly SubscriptionType[],
  signal: AbortSignal,
): Promise<Consumer> {
  for (const subscriptionType of types) {
    try {
      return await connection.subscribe({ ...config, subscriptionType }, signal);
    } catch (error) {
      if (!isBusy(error)) throw error;
    }
  }
  const message = `${describe(config)} has consumers that are not ${types.join(' or ')}. Stop them, or give every consumer of the group the same "ordering".`;
  throw new RedeliverError('TOPOLOGY_DIFFERS', message);
}
