import { fixed, type Message, publish } from '@redeliver/core';
import { expect } from 'vitest';
import { byName, fail } from '../handlers.ts';
import { each, keyOf, numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

const never = (): boolean => false;
const tenantOf = (message: Message<unknown>): string => keyOf(message.text());

export const noSilentStall: Scenarios = {
  async 'says so when a handler that does not return has taken the last slot'(trial) {
    const group = await trial.subscribe();
    await group.publish(['hangs']);
    const consumer = await group.consume(() => group.hold(() => group.events.stalled.length > 0), { concurrency: 1 });
    await group.emitted('stalled');

    // Another scenario's suspects share this process, but they are never all that holds a full consumer up.
    expect(group.events.stalled[0]).toMatchObject({ reason: 'handlers' });
    await group.ended(1);
    expect(consumer.status()).toMatchObject({ ready: true, running: 0, stalled: undefined });
  },

  async 'runs healthy messages after a handler has hung and the connection has dropped twice'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const { broker, faults } = await trial.connectWithFaults();
    await group.publish(['hangs']);
    await group.consume((name) => name === 'hangs' && group.hold(never), { broker, lease: trial.leaseMs(3000) });
    await group.started('hangs');
    for (const drop of [1, 2]) {
      faults.cut();
      // Where a lease outlives its connection, the hung message stays ours. A new one shows that we are back.
      await group.publish([`back-${drop}`]);
      await group.succeeded([`back-${drop}`]);
    }
    const healthy = numbered('healthy', 20);
    await group.publish(healthy);

    await group.succeeded(healthy);
    expect(group.runsOf('hangs')[0]?.endedAt).toBeUndefined();
  },

  async 'runs the healthy messages behind those that have opened the breaker and always fail'(trial) {
    const group = await trial.subscribe({ attempts: 50 });
    await group.publish(numbered('hopeless', 12));
    await group.consume(byName, { breaker: { window: 10, cooldown: '1s' } });
    await group.emitted('breaker');
    const healthy = numbered('healthy', 20);
    await group.publish(healthy);

    await group.succeeded(healthy);
    expect(await group.deadNames()).toEqual([]);
  },

  async "holds a tenant's messages on the broker through its outage, with no attempt spent, while others go on"(trial) {
    const group = await trial.subscribe({ attempts: 2, backoff: fixed('1s') });
    let down = true;
    const breaker = { by: tenantOf, window: 1, cooldown: '1s' };
    const consumer = await group.consume((name) => down && keyOf(name) === 'down' && fail(), { breaker });
    await group.publish(['down-first']);
    await group.emitted('breaker');
    const [waiting, healthy] = [numbered('down', 10), numbered('up', 20)];
    await group.publish([...waiting, ...healthy]);
    await group.succeeded(healthy);
    await group.emitted('retry', 4);
    expect(consumer.status().openBreakers).toEqual(['down']);
    down = false;

    await group.ended(31);
    expect(await group.deadNames()).toEqual([]);
    const succeeded = group.runs.filter((run) => run.succeeded && run.name !== 'down-first');
    expect(Object.fromEntries(succeeded.map((run) => [run.name, run.attempt]))).toEqual(
      each([...waiting, ...healthy], 1),
    );
  },

  async "limits each tenant's rate by itself, and spends no attempt on the wait"(trial) {
    const group = await trial.subscribe();
    const [busy, quiet] = [numbered('busy', 8), numbered('quiet', 1)];
    await group.publish([...busy, ...quiet]);
    await group.consume(() => {}, { rateLimit: { limit: 1, per: '1s', by: tenantOf } });
    await group.ended(9);

    expect(group.attempts()).toEqual(each([...busy, ...quiet], [1]));
    const starts = group.runs.filter(({ name }) => keyOf(name) === 'busy').map(({ startedAt }) => startedAt);
    expect(Number(starts.at(-1)) - Number(starts[0])).toBeGreaterThan(6000);
  },

  async 'settles a message by its handler, whatever a middleware does, and names it in the event'(trial) {
    const group = await trial.subscribe();
    const { source } = group.subscription;
    await publish(trial.broker, source, { body: 'refused', headers: { tenant: 'acme' } });
    await group.consume(byName, { use: [(_message, _context, next) => next().catch(() => {})] });
    await group.ended(1);

    const message = group.events['dead-letter'][0]?.message;
    expect([message?.source, message?.headers.tenant]).toEqual([source, 'acme']);
  },
};
