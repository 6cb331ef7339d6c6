import { type Broker, type BrokerRuntime, runtimeOf } from '../broker.ts';
import type { BrokerPlan, Route } from '../contract/topology.ts';
import { RedeliverError } from '../errors.ts';
import { formatMs, refuseExtra } from '../options.ts';
import { definePolicy, type Policy } from '../policy/define.ts';
import { type SubjectFilter, subjectFilter } from './subject-filter.ts';
import { checkSubscription, type Subscription, toRoute } from './subscription.ts';
import { type Timeline, timelinesOf } from './timeline.ts';

export interface Plan extends BrokerPlan {
  readonly broker: string;
  readonly source: string;
  readonly group: string;
  readonly ordered: boolean;
  readonly timelines: readonly Timeline[];
  /** From the first failure to the dead-letter queue, on the slowest of the timelines. */
  readonly worstMs: number;
}

/** A subscription on one broker, which that broker has agreed to honour. */
export interface Binding {
  readonly runtime: BrokerRuntime;
  readonly route: Route;
  readonly policy: Policy;
  readonly plan: Plan;
  /** The subscription's filter, where core has to apply it. */
  readonly accepts: SubjectFilter | undefined;
}

const CORE_FILTERS =
  'The consumer applies the filter: it receives every message, acknowledges those of other subjects, and runs those with none.';

export function bind(broker: Broker, subscription: Subscription): Binding {
  const runtime = runtimeOf(broker);
  checkSubscription(subscription);
  const policy = definePolicy(subscription.policy);
  const wanted = toRoute(subscription, policy);
  const coreFilters = wanted.filter.length > 0 && !runtime.driver.filters?.(wanted.filter);
  const route = coreFilters ? { ...wanted, filter: [] } : wanted;
  const brokerPlan = runtime.driver.plan(route);
  const timelines = timelinesOf(policy, brokerPlan.latenessMs);
  const plan: Plan = {
    broker: runtime.driver.name,
    source: route.source,
    group: route.group,
    ordered: route.ordering === 'key',
    timelines,
    worstMs: Math.max(...timelines.map((timeline) => timeline.worstMs)),
    ...brokerPlan,
    notes: coreFilters ? [...brokerPlan.notes, CORE_FILTERS] : brokerPlan.notes,
  };
  checkWaits(plan, route);
  // Core also checks where the broker filters, since bindings of an earlier, wider filter may remain. An adopted queue is
  // left out: its owner chose its bindings.
  const checks = coreFilters || (route.filter.length > 0 && route.names.queue === undefined);
  return { runtime, route, policy, plan, accepts: checks ? subjectFilter(wanted.filter) : undefined };
}

function checkWaits({ broker, ordered, worstMs, limits }: Plan, { longestWaitMs }: Route): void {
  if (longestWaitMs > limits.waitMs) {
    throw new RedeliverError(
      'WAIT_TOO_LONG',
      `The policy can wait ${formatMs(longestWaitMs)}, but ${broker} holds a retry for ${formatMs(limits.waitMs)} at most. ` +
        'Shorten the backoff or maxDelay.',
    );
  }
  const heldMs = Math.max(worstMs, longestWaitMs);
  if (ordered && heldMs > limits.holdMs) {
    throw new RedeliverError(
      'WAIT_TOO_LONG',
      `With ordering: 'key' a message stays with its consumer through all its waits, here ${formatMs(heldMs)}, but ${broker} ` +
        `takes it back after ${formatMs(limits.holdMs)}. Lower attempts, the backoff or maxDelay, or set giveUpAfter.`,
    );
  }
}

/** What a subscription needs of a broker, and how it will behave there. It makes no connection. */
export function plan(broker: Broker, subscription: Subscription, ...extra: never[]): Plan {
  refuseExtra('plan()', extra, 'The policy and the names go in the subscription.');
  return bind(broker, subscription).plan;
}
