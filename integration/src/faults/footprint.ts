// Consumes for a while, and prints the peak of its resident memory and how many messages it ran.
import { setTimeout as delay } from 'node:timers/promises';
import { type Broker, consume, fixed, RetryableError, type Subscription } from '@redeliver/core';

export interface FootprintJob {
  readonly name: string;
  readonly url: string;
  readonly subscription: Omit<Subscription, 'policy'>;
  /** It ends after this many runs. */
  readonly runs: number;
  /** Every run fails, so that the messages all end up waiting. */
  readonly failing: boolean;
}

export interface Footprint {
  /** The peak by the middle of the runs, and by a while after their end. */
  readonly halfwayMb: number;
  readonly peakMb: number;
}

const { name, url, subscription, runs, failing } = JSON.parse(String(process.argv[2])) as FootprintJob;
await using broker: Broker = (await import(`@redeliver/${name}`))[name](url);
const peakMb = (): number => Math.round(process.resourceUsage().maxRSS / 1024);

let count = 0;
let halfwayMb = 0;
await new Promise<void>((resolve, reject) => {
  const handle = async (): Promise<void> => {
    if (++count === runs / 2) halfwayMb = peakMb();
    if (count === runs) resolve();
    await delay(5);
    if (failing) throw new RetryableError('later');
  };
  consume(broker, { ...subscription, policy: { backoff: fixed('15m') }, concurrency: 50, handle }).catch(reject);
});
await delay(5000);
console.log(JSON.stringify({ halfwayMb, peakMb: peakMb() } satisfies Footprint));
