import { brokerNames } from '@redeliver/brokers';
import { inject, it } from 'vitest';
import { ordeal } from './ordeal.ts';

// Other tests share these brokers, so restarting them is left to `npm run faults`.
it.concurrent.each(brokerNames)('%s loses nothing through one of each fault', { timeout: 400_000 }, async (name) => {
  await ordeal({ name, url: inject('brokers')[name], seed: 1, messages: 1600, faults: 8, ordering: 'none' });
});
