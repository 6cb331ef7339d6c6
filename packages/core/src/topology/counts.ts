import { adminCall, type CallOptions, signalOf } from '../admin-call.ts';
import type { Broker } from '../broker.ts';
import type { Counts } from '../contract/topology.ts';
import { type Binding, bind } from './plan.ts';
import type { Subscription } from './subscription.ts';

/** How many messages the broker holds for the group, by its own figures. It reads none of them. */
export async function counts(broker: Broker, subscription: Subscription, options: CallOptions = {}): Promise<Counts> {
  return countsOf(bind(broker, subscription), signalOf(options));
}

export function countsOf({ runtime, route }: Binding, signal?: AbortSignal): Promise<Counts> {
  return adminCall(runtime, signal, (limited) => runtime.driver.count(route, limited));
}
