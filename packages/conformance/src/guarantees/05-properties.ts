import { publish } from '@redeliver/core';
import { expect } from 'vitest';
import { fail } from '../handlers.ts';
import type { Scenarios } from '../scenario.ts';

export const properties: Scenarios = {
  async 'shows the source and the properties on each attempt and after a redrive'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const { source } = group.subscription;
    const sent = { contentType: 'text/plain', contentEncoding: 'identity', correlationId: 'çà-1', replyTo: 'receipts' };
    const seen: unknown[] = [];
    await group.consume((_name, _context, message) => {
      if (seen.push([message.source, message.properties]) <= 2) fail();
    });
    await publish(trial.broker, source, { body: 'order', properties: sent });
    await group.ended(1);
    await group.deadLetters.redrive();
    await group.emitted('handled');
    expect(seen).toEqual(new Array(3).fill([source, sent]));
  },
};
