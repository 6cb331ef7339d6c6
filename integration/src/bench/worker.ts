// One contender's process. It serves all of that contender's runs on a broker, so only the first is cold.
import { setTimeout as sleep } from 'node:timers/promises';
import { slices, times } from './by-hand.ts';
import type { Contender, Stop, Suite, Target } from './contender.ts';
import { bodiesOf, cpuUsSince, Ledger, PUBLISHING, percentile, type Workload } from './workloads.ts';

export interface Order extends Target {
  readonly workload: Workload;
  readonly round: number;
  readonly count: number;
}

export interface Measured {
  /** Messages a second. */
  readonly rate: number;
  /** This process's CPU time for a message, in microseconds. */
  readonly cpuUs: number;
  /** Of the retries. */
  readonly latenessMs?: { readonly least: number; readonly p99: number };
}

/** Answers an `Order`, and then a `'stop'`. */
export type Reply = { readonly measured?: Measured; readonly fault?: string | undefined };

const PATIENCE_MS = 40_000;
/** For the slow messages that are still running when a run has been measured. */
const TAIL_MS = 3000;

const [broker, name] = process.argv.slice(2);
const { suite } = (await import(`./contenders/${broker}.js`)) as { suite: Suite };
const contender = suite.contenders.find((each) => each.name === name) as Required<Contender>;
let stop: Stop | undefined;
let ledger: Ledger | undefined;

async function publishing(order: Order, { callers, size }: { callers: number; size: number }): Promise<Measured> {
  const [first = [], ...rest] = slices(bodiesOf(order.round, order.count), size);
  const publisher = await contender.publisher(order);
  stop = publisher.stop;
  // Some connect only on first use.
  await publisher.send(first);
  const count = order.count - first.length;
  const [startedAt, cpu, batches] = [performance.now(), process.cpuUsage(), rest.values()];
  await Promise.all(
    times(callers, async () => {
      for (const batch of batches) await publisher.send(batch);
    }),
  );
  return { rate: (count * 1000) / (performance.now() - startedAt), cpuUs: cpuUsSince(cpu) / count };
}

async function consuming(order: Order): Promise<Measured> {
  ledger = new Ledger(order.workload, order.round, order.count, suite.awaitsAcks);
  stop = await contender.consume({
    ...order,
    handle: ledger.handle,
    acked: suite.awaitsAcks ? ledger.acked : undefined,
  });
  await ledger.measured;
  const { rate, cpuUs, latenessMs: all } = ledger;
  const measured = { rate, cpuUs };
  return all.length > 0
    ? { ...measured, latenessMs: { least: percentile(all, 0), p99: percentile(all, 0.99) } }
    : measured;
}

async function obey(order: Order | 'stop'): Promise<Reply> {
  if (order !== 'stop') {
    const shape = PUBLISHING[order.workload];
    return { measured: await (shape ? publishing(order, shape) : consuming(order)) };
  }
  const finished = await Promise.race([ledger?.finished, sleep(TAIL_MS, false)]);
  // Where every ack is confirmed already, a stop only waits for open polls, and the next run need not wait with it.
  await Promise.race([stop?.(), ...(suite.awaitsAcks ? [sleep(100)] : [])]);
  return { fault: finished === false ? 'some messages never ended' : ledger?.fault };
}

process.on('disconnect', () => process.exit());
process.on('message', async (order: Order | 'stop') => {
  const late = sleep(PATIENCE_MS, { fault: `not finished in ${PATIENCE_MS / 1000} s` });
  process.send?.(await Promise.race([late, obey(order).catch((error) => ({ fault: String(error) }))]));
});
process.send?.({});
