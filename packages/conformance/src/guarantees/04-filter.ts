import { publish } from '@redeliver/core';
import { expect } from 'vitest';
import { fail } from '../handlers.ts';
import { each } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

export const filter: Scenarios = {
  async 'runs and retries only the subjects that the filter matches'(trial) {
    const group = await trial.subscribe({}, { filter: ['order.*', '#.eu'] });
    const wanted = ['order.paid', 'refund.sent.eu', 'eu'];
    await group.consume((_, { attempt }) => attempt === 1 && fail());
    const { source, group: name } = group.subscription;
    // A broker that filters may refuse a message that no group wants.
    if (trial.harness.fanOut) await trial.subscribe({}, { source, group: `${name}-all` });
    const subjects = ['order', 'order.paid.us', 'refund', ...wanted];
    await publish(
      trial.broker,
      source,
      subjects.map((subject) => ({ subject, body: subject })),
    );
    await group.ended(wanted.length);

    expect(group.attempts()).toEqual(each(wanted, [1, 2]));
    expect(await group.deadNames()).toEqual([]);
  },
};
