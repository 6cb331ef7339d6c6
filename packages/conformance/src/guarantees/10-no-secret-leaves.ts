import { inspect } from 'node:util';
import { type Broker, deadLetters, doctor, NonRetryableError, plan, provision, publish } from '@redeliver/core';
import { expect, vi } from 'vitest';
import { succeed } from '../handlers.ts';
import { startProxy } from '../proxy.ts';
import type { Scenarios } from '../scenario.ts';
import type { Trial } from '../trial.ts';

const SECRET = 'Marker7Secret9Value';

/** Everything that a logger could make of these values. */
function expectNoSecret(...values: unknown[]): void {
  const all = { depth: 12, showHidden: true, getters: true, maxStringLength: null, maxArrayLength: null };
  expect(inspect(values, all)).not.toContain(SECRET);
  expect(JSON.stringify(values)).not.toContain(SECRET);
}

/** Brokers that hold the secret and cannot reach their server. */
async function unreachableBrokers(trial: Trial): Promise<Broker[]> {
  const { network } = trial.harness;
  if (!network) {
    const { broker, faults } = await trial.connectWithFaults();
    faults.refuse();
    return [broker];
  }
  const proxy = trial.own(await startProxy(network.port));
  proxy.refuse();
  return network.withSecret(SECRET, proxy.port).map((broker) => trial.own(broker));
}

export const noSecretLeaves: Scenarios = {
  async 'shows no credential in a logged broker, a plan, an error or the console, with the broker down'(trial) {
    const spies = (['log', 'info', 'warn', 'error', 'debug'] as const).map((level) => vi.spyOn(console, level));
    trial.own({ close: () => spies.map((spy) => spy.mockRestore()) });
    const subscription = trial.describe();
    const brokers = await unreachableBrokers(trial);
    const outcomes = await Promise.allSettled(
      brokers.flatMap((broker) => [
        provision(broker, subscription),
        publish(broker, subscription.source, { body: 'x' }),
        trial.watch(subscription).consume(succeed, { broker }),
        deadLetters(broker, subscription).count(),
      ]),
    );
    const findings = await Promise.allSettled(brokers.map((broker) => doctor(broker, subscription)));

    expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(['rejected']));
    expectNoSecret(
      outcomes,
      findings,
      brokers,
      brokers.map((broker) => plan(broker, subscription)),
    );
    expectNoSecret(spies.map((spy) => spy.mock.calls));
  },

  async "keeps credentials that a handler's error quotes out of events and dead letters"(trial) {
    const group = await trial.subscribe();
    const { network, bare } = trial.harness;
    const quoting = (text: string) => () => {
      throw new NonRetryableError(`cannot use ${text}`, { cause: new Error(text) });
    };
    // A server that checks credentials refuses the marker. Then the marker is in a URL, which is scrubbed whoever's it is.
    const [holder = trial.broker] = network?.withSecret(SECRET, network.port).map((broker) => trial.own(broker)) ?? [];
    const quoted = holder === trial.broker ? `any://user:${SECRET}@host` : SECRET;
    const consumer = await group.consume(quoting(quoted), { broker: holder }).catch((refusal) => {
      expectNoSecret(refusal);
      return group.consume(quoting(`any://user:${SECRET}@host`));
    });
    await group.publish(['order']);
    await group.ended(1);

    const letters = await group.list();
    expect(letters[0]?.failure.error?.message).toContain('cannot use');
    expectNoSecret(letters, await bare.deadLetters(group.subscription), group.events);
    expect(inspect(consumer, { depth: 12 })).not.toContain(SECRET);
  },
};
