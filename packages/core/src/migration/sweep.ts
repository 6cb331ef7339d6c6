import { randomBytes } from 'node:crypto';
import { sleep, systemClock } from '../clock.ts';
import { startConsumer } from '../consumer/consume.ts';
import type { Job } from '../consumer/job.ts';
import { JobMessage, type Message } from '../consumer/message.ts';
import { inboxState } from '../consumer/progress.ts';
import type { Outgoing } from '../contract/driver.ts';
import type { Content, WireRules } from '../contract/wire.ts';
import { sendFirstThatFits } from '../dead-letters/store.ts';
import type { Tally } from '../dead-letters/tally.ts';
import { pack, packBare } from '../envelope/pack.ts';
import { RedeliverError } from '../errors.ts';
import type { Binding } from '../topology/plan.ts';
import { countsOf } from '../topology/provision.ts';
import { Turns } from './turns.ts';

export interface SweepOptions {
  readonly follow: boolean;
  readonly signal: AbortSignal | undefined;
  onError(error: RedeliverError): void;
}

/** So that one is read or encoded while another waits for its confirmation. */
const BATCHES_AT_ONCE = 4;
const BATCH_SIZE = 250;
const POLL_MS = 250;
/** How long nothing must arrive before a sweep leaves what the broker says is waiting, or says is there but withholds. */
const IDLE_WITH_WAITING_MS = 3000;
const IDLE_WITH_BACKLOG_MS = 15_000;
const LONGEST_OUTAGE_MS = 60_000;

const MOVED: PromiseSettledResult<void> = { status: 'fulfilled', value: undefined };
const KEPT: PromiseSettledResult<void> = { status: 'rejected', reason: 'kept' };

export const circular = (): RedeliverError =>
  new RedeliverError('INVALID_OPTION', 'from and to are the same source on the same broker.');

interface Move {
  readonly job: Job;
  readonly content: Content;
}

function* formsOf(
  { job, content }: Move,
  rules: WireRules,
  { runtime, route }: Binding,
  sweep: string,
): Generator<Outgoing> {
  const waitMs = route.ordering === 'key' ? 0 : Math.max(0, job.dueAt - runtime.clock.now());
  yield pack(content, rules, inboxState(route, job, sweep), waitMs);
  if (job.attempts === 0) yield packBare(job.content, rules);
}

/**
 * Moves a group's backlog and waiting retries, as a consumer whose handler stores them on the other broker.
 * Resolves to how many were retries.
 */
export async function sweep(from: Binding, to: Binding, tally: Tally, options: SweepOptions): Promise<number> {
  const token = randomBytes(8).toString('hex');
  const startedAt = from.runtime.clock.now();
  // Neither clocks nor counts are exact, so a message has arrived since the start only if both say so.
  const backlog = options.follow ? Number.POSITIVE_INFINITY : (await countsOf(from)).backlog;
  const isNew = (job: Job): boolean => tally.scanned >= backlog && job.since >= startedAt;
  let retries = 0;
  const turns = new Turns();
  let circling = false;
  let activeAt = Date.now();
  /** When the last batch ended, and the last one with a message from before the start. */
  let movedAt = 0;
  let oldAt = 0;
  const store = async (moves: Move[]): Promise<boolean[]> => {
    const allNew = moves.every(({ job }) => isNew(job));
    await tally.pace(moves.length);
    const results = tally.stopped
      ? []
      : await sendFirstThatFits(to, 'inbox', moves, (move, rules) => formsOf(move, rules, to, token));
    const stored = results.map((result, index) => tally.check(to.runtime, (moves[index] as Move).job.id, result));
    tally.scanned += results.length;
    tally.moved += stored.filter(Boolean).length;
    retries += moves.filter(({ job }, index) => stored[index] && job.attempts > 0).length;
    activeAt = Date.now();
    movedAt = activeAt;
    if (!allNew || oldAt === 0) oldAt = activeAt;
    return stored;
  };
  const handleBatch = async (messages: Message<unknown>[]): Promise<PromiseSettledResult<void>[]> => {
    const moves = messages.map(JobMessage.jobOf).map((job) => ({ job, content: job.identified() }));
    circling ||= moves.some(({ job }) => job.delivery.envelope?.includes(token));
    tally.blocked ||= circling;
    const keys = moves.map(({ content }) => content.key);
    const stored = await turns.take(keys, () => store(moves));
    return moves.map((_, index) => (stored[index] ? MOVED : KEPT));
  };

  const { source, group } = from.route;
  const consumer = await startConsumer(
    [from],
    {
      source,
      group,
      handleBatch,
      batchSize: Math.min(tally.step, BATCH_SIZE),
      concurrency: tally.paced ? 1 : BATCHES_AT_ONCE,
    },
    true,
  );
  consumer.on('error', options.onError);
  activeAt = Date.now();
  let answeredAt = activeAt;
  try {
    while (!tally.stopped) {
      await sleep(systemClock, POLL_MS, options.signal);
      tally.report();
      if (turns.open > 0) answeredAt = Date.now();
      // Producers are still writing here, and only `follow` keeps up with them.
      if (movedAt - oldAt >= IDLE_WITH_WAITING_MS) break;
      if (turns.open > 0 || Date.now() - activeAt < POLL_MS) continue;
      const counts = await countsOf(from).catch((error: RedeliverError) => {
        if (error.code === 'CLOSED' || Date.now() - answeredAt > LONGEST_OUTAGE_MS) throw error;
        options.onError(error);
        activeAt = Date.now();
      });
      if (!counts || turns.open > 0) continue;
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
