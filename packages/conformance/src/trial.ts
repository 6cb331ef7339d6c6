import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type Broker, definePolicy, fixed, type PolicyOptions, provision, type Subscription } from '@redeliver/core';
import { Group } from './group.ts';
import type { Harness } from './harness.ts';
import { type Faults, startProxy } from './proxy.ts';

/** How long anything may take that should take a moment. Only a failing scenario waits this long. */
export const PATIENCE_MS = 90_000;

/** Three attempts and short waits, so that a broker needs few queues for it. */
export const SMALL_POLICY: PolicyOptions = { attempts: 3, backoff: fixed(200), jitter: 0, maxDelay: '1s' };

type Choices = Partial<Omit<Subscription, 'policy'>>;

/** One run of one scenario. It owns what the scenario opens, and closes that however the scenario ends. */
export class Trial {
  readonly harness: Harness;
  readonly broker: Broker;
  readonly #groups: Group[] = [];
  readonly #cleanUps: (() => unknown)[] = [];

  constructor(harness: Harness) {
    this.harness = harness;
    this.broker = this.connect();
  }

  /** Another broker object, as another process would have. */
  connect(): Broker {
    return this.own(this.harness.connect());
  }

  /** A broker object whose connections the scenario can break. */
  async connectWithFaults(): Promise<{ broker: Broker; faults: Faults }> {
    const { network, simulation } = this.harness;
    if (network) {
      const faults = this.own(await startProxy(network.port));
      return { broker: this.own(network.connectVia(faults.port)), faults };
    }
    if (!simulation) throw new Error('A harness needs either "network" or "simulation".');
    const { broker, faults } = simulation.connect();
    return { broker: this.own(broker), faults };
  }

  own<T extends { close(): unknown }>(resource: T): T {
    this.#cleanUps.push(() => resource.close());
    return resource;
  }

  /** A lease that a busy machine can still renew in time. */
  leaseMs(wantedMs: number): number {
    return Math.max(wantedMs, this.harness.shortestLeaseMs);
  }

  /** A subscription that no one has used, and that is not provisioned. */
  describe(policy: PolicyOptions = {}, choices: Choices = {}): Subscription {
    const id = randomBytes(5).toString('hex');
    return {
      source: this.harness.sourceName(`suite-${id}`, choices.ordering ?? 'none'),
      group: `g-${id}`,
      policy: definePolicy({ ...SMALL_POLICY, ...policy }),
      ...choices,
    };
  }

  async subscribe(policy?: PolicyOptions, choices?: Choices): Promise<Group> {
    const subscription = this.describe(policy, choices);
    await provision(this.broker, subscription);
    return this.watch(subscription);
  }

  watch(subscription: Subscription): Group {
    const group = new Group(this, subscription);
    this.#groups.push(group);
    return group;
  }

  /** Waits for something that the scenario can see, and says what has happened instead if it never comes. */
  async until(what: string, holds: () => unknown, { everyMs = 20, extraMs = 0 } = {}): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS + extraMs;
    while (!(await holds())) {
      if (Date.now() > deadline) {
        throw new Error([`Gave up waiting until ${what}.`, ...this.#groups.map((group) => group.report())].join('\n'));
      }
      await delay(everyMs);
    }
  }

  async close(): Promise<void> {
    for (const group of this.#groups) group.releaseHandlers();
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
  }
}
