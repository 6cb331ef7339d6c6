import { expect } from 'vitest';
import { nameOf } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

class OutOfStock extends Error {}

const refused = (host: string): Error =>
  Object.assign(new Error(`connect ECONNREFUSED ${host}`), { code: 'ECONNREFUSED' });

export const thrownValues: Scenarios = {
  async 'names a subclass, an object and the members of an aggregate, and retries an outage in decode'(trial) {
    const group = await trial.subscribe({ attempts: 2 });
    const thrown: Record<string, unknown> = { subclass: new OutOfStock('none left'), object: { error: 'unknown sku' } };
    await group.consume((name) => Promise.reject(thrown[name]), {
      decode(message) {
        if (nameOf(message.body) === 'registry') throw new AggregateError([refused('::1'), refused('127.0.0.1')]);
        return undefined;
      },
    });
    await group.publish(['subclass', 'object', 'registry']);
    await group.ended(3);

    const { subclass, object, registry } = await group.failures();
    expect(subclass?.error).toMatchObject({ name: 'OutOfStock', message: 'none left' });
    expect(object?.error?.message).toContain('unknown sku');
    expect(registry).toMatchObject({ reason: 'exhausted', attempts: 2 });
    expect(registry?.error?.causes?.[0]?.message).toBe('connect ECONNREFUSED ::1; connect ECONNREFUSED 127.0.0.1');
  },
};
