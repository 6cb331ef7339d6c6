import type { Broker, BrokerNode } from '@redeliver/brokers';
import type { Broker as Client, Resource, Subscription } from '@redeliver/core';

/** What the fault suite knows of one broker's cluster. It asks through the broker's own interfaces, never the driver. */
export interface ClusterProfile {
  driver(url: string): Client;
  /** For `startBroker`. */
  readonly options: object;
  /** Added to the cluster's URL for the driver. */
  readonly query?: string;
  /** Set if a key's messages can overtake each other when a node fails, as the broker's plan says. */
  readonly reordersOnFailover?: boolean;
  /** Set if a node that was away while an ordered subscription was provisioned needs it to be provisioned again. */
  readonly missesOrderedProvisioning?: boolean;
  /** The parts that a node can play for a subscription. Each finds the node that plays it now, in a healthy cluster. */
  readonly roles: Record<
    string,
    (server: Broker, subscription: Subscription, resources: readonly Resource[]) => Promise<BrokerNode>
  >;
  /** Called before `victim` fails. Resolves to a test of whether the cluster itself has since failed over. */
  watch(victim: BrokerNode, survivor: BrokerNode): Promise<() => Promise<boolean>>;
  /** Moves the subscription's work between healthy nodes, as an operator would. */
  reassign(server: Broker, resources: readonly Resource[]): Promise<void>;
}
