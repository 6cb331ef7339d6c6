import { type Counts, counts, type MigrateResult, migrate, type Placement, plan } from '@redeliver/core';
import { type Command, Option } from 'commander';
import type { CommandContext } from '../context.ts';
import { addGroup, type MoveFlags, repeated, withMoveFlags } from '../flags.ts';
import {
  identityOf,
  isDriverName,
  labelOf,
  type SubscriptionFlags,
  type Target,
  targetOf,
  targetsOf,
  usageError,
  withSubscription,
} from '../subscriptions.ts';
import { indent, table } from '../terminal/table.ts';
import { atLeast, counted } from '../terminal/text.ts';
import { unownedOption } from './letters.ts';
import { reportProblems, resultJson, runMove } from './moves.ts';

interface Flags extends SubscriptionFlags, MoveFlags {
  readonly from?: string;
  readonly to: string;
  readonly toSource?: string;
  readonly toQueue?: string;
  readonly toRetry?: string;
  readonly toDeadLetters?: string;
  readonly toFilter?: string[];
  readonly follow?: boolean;
  readonly includeUnowned?: boolean;
}

type Figure = 'backlog' | 'waiting' | 'deadLetters';

const sum = ({ backlog, waiting, deadLetters }: Counts): number => backlog + waiting + deadLetters;

/** The same group on the new broker. Adopted names belong to the old one, and are not carried over. */
async function destinationOf({ brokers }: CommandContext, { subscription }: Target, flags: Flags): Promise<Target> {
  const { config, to, toSource: source = subscription.source, toFilter: filter } = flags;
  if (config === undefined || !isDriverName(to)) {
    const names = { queue: flags.toQueue, retry: flags.toRetry, deadLetters: flags.toDeadLetters };
    return {
      broker: await brokers.open(to),
      subscription: { ...subscription, source, names, filter: filter ?? subscription.filter },
    };
  }
  if ((flags.toQueue ?? flags.toRetry ?? flags.toDeadLetters ?? filter) !== undefined) {
    usageError(`With --to ${to}, the names and the filter come from its entry in ${config}.`);
  }
  const picks = { config, group: subscription.group };
  const [only, ...others] = await targetsOf(brokers, to, { ...picks, source: flags.toSource });
  return only && others.length === 0 ? only : targetOf(brokers, to, { ...picks, source });
}

function placementOf({ broker, subscription: { source, names, filter } }: Target): Placement {
  return { broker, source, names, filter };
}

function drawCounts(columns: Readonly<Record<string, Counts>>): string {
  const row = (label: string, ...figures: Figure[]) => [
    label,
    ...Object.values(columns).map((each) => {
      const count = figures.reduce((total, figure) => total + each[figure], 0);
      return figures.some((figure) => each.partial?.[figure]) ? atLeast(count) : count;
    }),
  ];
  return indent(
    table([
      ['', ...Object.keys(columns)],
      row('Backlog', 'backlog'),
      row('Waiting retries', 'waiting'),
      row('Dead letters', 'deadLetters'),
      row('Total', 'backlog', 'waiting', 'deadLetters'),
    ]),
  );
}

function drawDryRun(from: Target, to: Target, { differences, parts }: MigrateResult): string {
  const rows = differences.map((each) => [each.worse ? 'worse' : '', each.aspect, `${each.from}  →  ${each.to}`]);
  return [
    `Would move ${counted(sum(parts), 'message')} from ${labelOf(from)} to ${labelOf(to)}.`,
    drawCounts({ 'TO MOVE': parts }),
    '',
    rows.length === 0 ? 'The two plans do not differ.' : `What changes:\n${indent(table(rows))}`,
  ].join('\n');
}

function drawResult(from: Target, to: Target, { moved, parts, remaining, complete }: MigrateResult): string {
  const caveat = plan(from.broker, from.subscription).approximateCounts
    ? ', by its polls and its approximate counts'
    : '';
  return [
    `Moved ${counted(moved, 'message')} from ${labelOf(from)} to ${labelOf(to)}.`,
    drawCounts({ MOVED: parts, LEFT: remaining }),
    ...(complete
      ? [`The old broker, ${from.broker.name}, holds nothing for ${from.subscription.group}${caveat}.`]
      : []),
  ].join('\n');
}

function reportRemaining(context: CommandContext, result: MigrateResult, { follow }: Flags): void {
  reportProblems(context, result, 'remained on the old broker');
  if (result.complete) return;
  const hidden = result.remaining.waiting > 0 && !follow && !context.signal.aborted;
  const next = hidden
    ? 'Some brokers hide a retry until it is due: add --follow to wait for those.'
    : 'It is safe to run this again.';
  const left = sum(result.remaining);
  const holds =
    left > 0
      ? `still holds ${result.remaining.partial ? 'at least ' : ''}${counted(left, 'message')}`
      : 'may still hold messages';
  context.recordExit('incomplete', `The old broker ${holds}. ${next}`);
}

async function run(context: CommandContext, flags: Flags): Promise<void> {
  const { terminal } = context;
  const from = await targetOf(context.brokers, flags.from, flags);
  const to = await destinationOf(context, from, flags);
  const { broker, subscription } = from;
  if (context.brokers.isEphemeral(to.broker))
    usageError('A memory broker ends with this command, so --to cannot be one.');
  if (context.brokers.areSame(broker, to.broker) && subscription.source === to.subscription.source) {
    usageError('--from and --to are the same source on the same broker, so the migration would never end.');
  }
  const { follow, includeUnowned } = flags;
  let lastWarning = '';
  const onError = ({ message }: Error): void => {
    if (message !== lastWarning) terminal.log(`warning: ${message}`);
    lastWarning = message;
  };
  const result = await runMove(context, {
    done: 'moved',
    flags,
    total: async () => sum(await counts(broker, subscription)),
    run: (options) =>
      migrate({
        from: broker,
        to: placementOf(to),
        subscription,
        follow,
        includeUnowned,
        onError,
        onWarning: context.warn,
        ...options,
      }),
  });
  const json = { from: identityOf(from), to: identityOf(to), ...resultJson(result, flags) };
  await terminal.report(flags.json, json, () => (flags.dryRun ? drawDryRun : drawResult)(from, to, result));
  if (flags.dryRun) context.reportPartial(result.partial);
  else reportRemaining(context, result, flags);
}

export function addMigrate(program: Command, context: CommandContext): void {
  const command = program
    .command('migrate')
    .description("move a group's backlog, waiting retries and dead letters to another broker")
    .option('--from <url>', "the old broker (default: the config module's, or $REDELIVER_URL)")
    .addOption(new Option('--to <url>', 'the new broker').env('REDELIVER_TO_URL').makeOptionMandatory())
    .option('--follow', 'go on until the old broker holds nothing, taking hidden retries as they come due')
    .addOption(unownedOption());
  addGroup(withSubscription(withMoveFlags(command), { policy: true }), 'On the new broker:', [
    new Option('--to-source <name>', 'the source, if it has another name'),
    new Option('--to-queue <name>', 'as --queue'),
    new Option('--to-retry <name>', 'as --retry'),
    new Option('--to-dead-letters <name>', 'as --dead-letters'),
    new Option('--to-filter <pattern>', 'as --filter').argParser(repeated),
  ]).action((flags: Flags) => run(context, flags));
}
