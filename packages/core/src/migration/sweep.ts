import { randomBytes } from 'node:crypto';
import { sleep, systemClock } from '../clock.ts';
import { startConsumer } from '../consumer/consume.ts';
import type { Job } from '../consumer/job.ts';
import { JobMessage, type Message } from '../consumer/message.ts';
import { inboxState } from '../consumer/progress.ts';
import type { Outgoing } from '../contract/driver.ts';
import type { Result } from '../contract/result.ts';
import type { WireRules } from '../contract/wire.ts';
import { sendFirstThatFits } from '../dead-letters/store.ts';
import type { Tally } from '../dead-letters/tally.ts';
import { pack, packBare } from '../envelope/pack.ts';
import { RedeliverError } from '../errors.ts';
import type { Binding } from '../topology/plan.ts';
import { countsOf } from '../topology/provision.ts';

export interface SweepOptions {
  readonly follow: boolean;
  readonly signal: AbortSignal | undefined;
  onError(error: RedeliverError): void;
}

const POLL_MS = 250;
/** How long nothing must arrive before a sweep leaves what the broker says is waiting, or says is there but withholds. */
const IDLE_WITH_WAITING_MS = 3000;
const IDLE_WITH_BACKLOG_MS = 15_000;
const LONGEST_OUTAGE_MS = 60_000;

export const circular = (): RedeliverError =>
  new RedeliverError('INVALID_OPTION', 'from and to are the same source on the same broker.');

function* formsOf(job: Job, rules: WireRules, { link, route }: Binding, sweep: string): Generator<Outgoing> {
  const waitMs = route.ordering === 'key' ? 0 : Math.max(0, job.dueAt - link.clock.now());
  yield pack(job.identified(), rules, { ...inboxState(route, job), sweep }, waitMs);
  if (job.attempts === 0) yield packBare(job.content, rules);
}

/**
 * Moves a group's backlog and waiting retries, as a consumer whose handler stores them on the other broker. One batch is
 * in flight at a time, which keeps the order. Resolves to how many were retries.
 */
export async function sweep(from: Binding, to: Binding, tally: Tally, options: SweepOptions): Promise<number> {
  const token = randomBytes(8).toString('hex');
  const startedAt = from.link.clock.now();
  // Neither clocks nor counts are exact, so a message has arrived since the start only if both say so.
  const backlog = options.follow ? Number.POSITIVE_INFINITY : (await countsOf(from)).backlog;
  const isNew = (job: Job): boolean => tally.scanned >= backlog && job.since >= startedAt;
  let retries = 0;
  let busy = false;
  let circling = false;
  let activeAt = Date.now();
  /** When the last batch ended, and the last one with a message from before the start. */
  let movedAt = 0;
  let oldAt = 0;
  const handleBatch = async (messages: Message<unknown>[]): Promise<PromiseSettledResult<void>[]> => {
    const jobs = messages.map(JobMessage.jobOf);
    const allNew = jobs.every(isNew);
    circling ||= jobs.some((job) => job.delivery.envelope?.includes(token));
    tally.blocked ||= circling;
    busy = true;
    await tally.pace(jobs.length);
    const results = tally.stopped
      ? []
      : await sendFirstThatFits(to, 'inbox', jobs, (job, rules) => formsOf(job, rules, to, token));
    const stored = results.map((result: Result, index) => tally.check(to.link, (jobs[index] as Job).id, result));
    tally.scanned += results.length;
    tally.moved += stored.filter(Boolean).length;
    retries += jobs.filter((job, index) => stored[index] && job.attempts > 0).length;
    busy = false;
    activeAt = Date.now();
    movedAt = activeAt;
    if (!allNew || oldAt === 0) oldAt = activeAt;
    return jobs.map((_, index) =>
      stored[index] ? { status: 'fulfilled', value: undefined } : { status: 'rejected', reason: 'kept' },
    );
  };

  const { source, group } = from.route;
  const consumer = await startConsumer(
    [from],
    { source, group, handleBatch, batchSize: tally.step, concurrency: 1 },
    true,
  );
  consumer.on('error', options.onError);
  activeAt = Date.now();
  let answeredAt = activeAt;
  try {
    while (!tally.stopped) {
      await sleep(systemClock, POLL_MS, options.signal);
      tally.report();
      if (busy) answeredAt = Date.now();
      // Producers are still writing here, and only `follow` keeps up with them.
      if (movedAt - oldAt >= IDLE_WITH_WAITING_MS) break;
      if (busy || Date.now() - activeAt < POLL_MS) continue;
      const counts = await countsOf(from).catch((error: RedeliverError) => {
        if (error.code === 'CLOSED' || Date.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
        options.onError(error);
        activeAt = Date.now();
      });
      if (!counts || busy) continue;
      answeredAt = Date.now();
      // What could not be moved is still held here, and may be in either figure.
      if (counts.backlog + counts.waiting === 0) break;
      const onlyFailures = counts.backlog + counts.waiting <= tally.failed;
      const patienceMs = counts.backlog > tally.failed ? IDLE_WITH_BACKLOG_MS : IDLE_WITH_WAITING_MS;
      // They may also fill the memory, or block their keys, and then the rest of the backlog never comes.
      const stalled = onlyFailures || (tally.failed > 0 && counts.backlog > tally.failed);
      if ((stalled || !options.follow) && Date.now() - activeAt >= patienceMs) break;
    }
  } finally {
    await consumer.stop({ drain: '1m' });
  }
  if (circling) throw circular();
  return retries;
}
