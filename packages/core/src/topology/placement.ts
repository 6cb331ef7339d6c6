import type { Broker } from '../broker.ts';
import { checkKeys } from '../options.ts';
import { type Binding, bind } from './plan.ts';
import { checkSubscription, type Subscription } from './subscription.ts';

/** One of several brokers, with whatever a subscription is called there if that differs. */
export type Placement =
  Broker | ({ readonly broker: Broker } & Partial<Pick<Subscription, 'source' | 'names' | 'filter'>>);

export function place(placement: Placement, subscription: Subscription): Binding {
  if (typeof placement !== 'object' || placement === null || !('broker' in placement))
    return bind(placement, subscription);
  checkKeys('a placement', placement, ['broker', 'source', 'names', 'filter']);
  checkSubscription(subscription);
  const { broker, ...differences } = placement;
  return bind(broker, { ...subscription, ...differences });
}
