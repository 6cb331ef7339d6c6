import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { exitsByItself } from '../child/exits.ts';
import { byName, fail, succeed } from '../handlers.ts';
import { each, numbered, upTo } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

export const shutdown: Scenarios = {
  async 'settles what is running before it stops, so that a restart repeats nothing'(trial) {
    const group = await trial.subscribe();
    const broker = trial.connect();
    let stopping = false;
    await group.publish(['healthy', 'refused']);
    const first = await group.consume(
      async (name, context, message) => {
        await group.hold(() => stopping);
        await delay(1000, undefined, { signal: context.signal });
        byName(name, context, message);
      },
      { broker },
    );
    await Promise.all([group.started('healthy'), group.started('refused')]);
    stopping = true;
    await first.stop({ drain: '1m' });
    expect([group.events.handled.length, group.events['dead-letter'].length]).toEqual([1, 1]);
    await broker.close();
    await group.drained();

    await group.consume(succeed);
    await group.publish(['later']);
    await group.ended(3);
    expect(group.attempts()).toEqual(each(['healthy', 'refused', 'later'], [1]));
    expect(await group.deadNames()).toEqual(['refused']);
  },

  async 'stops while a backlog keeps failing, and leaves every count right'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const names = numbered('hopeless', 150);
    await group.publish(names);
    const first = await group.consume(() => delay(20).then(fail));
    await group.emitted('retry', 10);
    await first.stop({ drain: '1m' });
    const runs = group.runs.length;
    await delay(500);
    expect(group.runs, 'runs after the stop').toHaveLength(runs);

    await group.consume(fail, { concurrency: 50 });
    await group.ended(names.length);
    expect(group.attempts()).toEqual(each(names, upTo(2)));
    expect(await group.deadNames()).toEqual(names);
  },

  async 'stops while the broker is down, and does not connect again'(trial) {
    const group = await trial.subscribe();
    const { broker, faults } = await trial.connectWithFaults();
    const lease = trial.leaseMs(3000);
    let down = false;
    await group.publish(['caught']);
    const first = await group.consume(() => group.hold(() => down).then(fail), { broker, lease });
    await group.started('caught');
    faults.refuse();
    down = true;
    let closed = false;
    const closing = first
      .stop({ drain: '1s' })
      .then(() => broker.close())
      .finally(() => (closed = true));
    await Promise.all([closing, trial.until('the consumer has stopped and the broker has closed', () => closed)]);

    // A connection that was begun before the close may reach the proxy after it. That takes turns of the event loop,
    // and on a busy machine a single timer can pass in one.
    for (const _turn of upTo(20)) await delay(25);
    const { connections } = faults;
    faults.restore();
    await Promise.all([group.consume(succeed, { lease }), delay(3000)]);
    await group.succeeded(['caught']);
    expect(faults.connections, 'connections after the close').toBe(connections);
    expect(await group.deadNames()).toEqual([]);
  },

  async 'lets the process exit by itself after close, also with the broker down'(trial) {
    await exitsByItself(trial, 'up');
    if (trial.harness.network) await exitsByItself(trial, 'down');
  },
};
