import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Broker, counts, provision, publish, type Subscription } from '@redeliver/core';
import { slices, times } from './by-hand.ts';
import { type Contender, connect, type Suite, subscriptionFor, toMessage, withParameters } from './contender.ts';
import { Entrant } from './entrant.ts';
import type { Measured } from './worker.ts';
import { bodiesOf, bytesOf, PUBLISHING, type Workload } from './workloads.ts';

export interface Options {
  readonly workloads: readonly Workload[];
  readonly repetitions: number;
  /** Multiplies the number of messages in a run. */
  readonly scale: number;
  /** Only the contenders whose name matches. */
  readonly contenders: RegExp;
  /** The program that runs the contenders. */
  readonly node: string;
}

export interface Run extends Partial<Measured> {
  readonly workload: Workload;
  readonly contender: string;
  readonly role: string;
  readonly count: number;
  /** On SQS, for a message. */
  calls?: number | undefined;
  /** Why the run does not count. */
  fault?: string | undefined;
}

export interface Race {
  readonly broker: string;
  readonly runs: Run[];
  /** Of our retries, with slots to spare. */
  latenessMs?: Measured['latenessMs'];
  /** On SQS. */
  idlePolls?: number | undefined;
}

interface Heat {
  readonly entrant: Entrant;
  readonly round: number;
  readonly subscription: Subscription;
  readonly run: Run;
}

/** A stop that takes longer is only waiting, and does not disturb the next run. */
const STOP_MS = 150;
const WARM_UP_SHARE = 0.5;
const TRICKLE = { count: 400, atOnce: 5, everyMs: 25 };
const IDLE_MS = 2500;

export const uniqueName = (): string => `bench-${randomUUID().slice(0, 6)}`;

/** Runs every contender of one broker. */
export async function race(name: string, url: string, options: Options): Promise<Race> {
  const { suite } = (await import(`./contenders/${name}.js`)) as { suite: Suite };
  await using broker = await connect(name, withParameters(url, suite.loading));
  const contenders = suite.contenders.filter((each) => options.contenders.test(each.name));
  const entrants = contenders.map((contender) => new Entrant(name, url, contender, options.node));
  try {
    const result: Race = { broker: name, runs: [] };
    for (const workload of options.workloads) {
      const startedAt = Date.now();
      const heats = heatsOf(suite, entrants, workload, options);
      await runHeats(broker, heats);
      result.runs.push(...heats.filter(({ round }) => round > 0).map(({ run }) => run));
      console.error(`${name} ${workload}: ${heats.length} runs in ${Math.round((Date.now() - startedAt) / 1000)} s`);
    }
    const ours = entrants.find(({ contender }) => contender.role === 'ours');
    return ours && options.workloads.includes('fail100') ? { ...result, ...(await atEase(broker, ours)) } : result;
  } finally {
    await Promise.all(entrants.map((entrant) => entrant.close()));
  }
}

function sizeOf({ sizes }: Pick<Contender, 'sizes'>, workload: Workload): number | undefined {
  return sizes?.[workload] ?? (workload === 'publish1' ? sizes?.publish : undefined);
}

/** Interleaved: each round has every contender once, and another goes first. Round 0 only warms them and the broker up. */
function heatsOf(suite: Suite, entrants: Entrant[], workload: Workload, options: Options): Heat[] {
  const prefix = uniqueName();
  const rounds = times(options.repetitions + 1, (round) =>
    entrants.flatMap((_, turn): Heat[] => {
      const index = (turn + round) % entrants.length;
      const entrant = entrants[index] as Entrant;
      const { name, role, publisher } = entrant.contender;
      const size = sizeOf(suite, workload) && (sizeOf(entrant.contender, workload) ?? sizeOf(suite, workload));
      if (!size || (PUBLISHING[workload] && !publisher)) return [];
      const count = Math.round(size * options.scale * (round === 0 ? WARM_UP_SHARE : 1));
      const base = suite.awaitsAcks ? `${prefix}-${round}` : prefix;
      const source = `${base}-${suite.isLog && !PUBLISHING[workload] ? `x${size}` : index}`;
      const subscription = subscriptionFor(entrant.contender, source, `${base}-g${index}`);
      return [{ entrant, round, subscription, run: { workload, contender: name, role, count } }];
    }),
  );
  return rounds.flat();
}

async function runHeats(broker: Broker, heats: Heat[]): Promise<void> {
  const groups = [...new Set(heats.map(({ subscription }) => subscription.group))].map((name) =>
    heats.filter(({ subscription }) => subscription.group === name),
  );
  await Promise.all(groups.map(([first]) => provision(broker, (first as Heat).subscription)));

  const loaded = new Set<string>();
  for (const { entrant, round, subscription, run } of heats) {
    const { source, group } = subscription;
    const { workload, count } = run;
    if (!PUBLISHING[workload] && !loaded.has(`${source} ${round}`)) {
      // A consumer of this source that has yet to stop would start on the new messages.
      const readers = heats.filter((heat) => heat.round < round && heat.subscription.source === source);
      await Promise.all(readers.map((heat) => heat.entrant.idle));
      await load(broker, source, bodiesOf(round, count, bytesOf(workload)));
      loaded.add(`${source} ${round}`);
    }
    await entrant.idle;
    const callsBefore = entrant.distance?.calls ?? 0;
    const { measured, fault } = await entrant.run({ workload, round, count, source, group });
    Object.assign(run, measured, { fault });
    const stopped = entrant.stop().then((reply) => {
      run.fault ??= reply.fault;
      run.calls = entrant.distance && (entrant.distance.calls - callsBefore) / count;
    });
    await Promise.race([stopped, sleep(STOP_MS)]);
  }
  await Promise.all(heats.map(({ entrant }) => entrant.idle));
  await Promise.all(groups.map((same) => audit(broker, same)));
}

export async function load(broker: Broker, source: string, bodies: string[]): Promise<void> {
  for (const slice of slices(bodies, 5000)) await publish(broker, source, slice.map(toMessage));
}

/** The broker must hold all that was published and nothing that was consumed. */
async function audit(broker: Broker, heats: Heat[]): Promise<void> {
  const { backlog, deadLetters } = await counts(broker, (heats[0] as Heat).subscription);
  const expected = heats.reduce((sum, { run }) => sum + (PUBLISHING[run.workload] ? run.count : 0), 0);
  if (backlog === expected && !deadLetters) return;
  for (const { run } of heats)
    run.fault ??= `the broker holds ${backlog}, not ${expected}, and ${deadLetters} dead letters`;
}

/** A trickle of messages fail once each, and then the consumer has nothing to do. */
async function atEase(broker: Broker, ours: Entrant): Promise<Pick<Race, 'latenessMs' | 'idlePolls'>> {
  const subscription = { source: uniqueName(), group: uniqueName() };
  await provision(broker, subscription);
  const running = ours.run({ ...subscription, workload: 'fail100', round: 0, count: TRICKLE.count });
  for (const bodies of slices(bodiesOf(0, TRICKLE.count), TRICKLE.atOnce)) {
    await Promise.all([load(broker, subscription.source, bodies), sleep(TRICKLE.everyMs)]);
  }
  const { measured } = await running;
  if (ours.distance) await sleep(IDLE_MS);
  return { latenessMs: measured?.latenessMs, idlePolls: ours.distance?.open.size };
}
