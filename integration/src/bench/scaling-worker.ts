// One of the consumer processes of scaling.ts. It reports that it is ready, and then when each message ends.
import { setTimeout as sleep } from 'node:timers/promises';
import { consume } from '@redeliver/core';
import { connect } from './contender.ts';
import type { ScalingJob } from './scaling.ts';

const { name, url, ms, ...subscription } = JSON.parse(String(process.argv[2])) as ScalingJob;
process.on('disconnect', () => process.exit());
await consume(await connect(name, url), {
  ...subscription,
  async handle() {
    await sleep(ms);
    process.send?.(Date.now());
  },
});
process.send?.('ready');
