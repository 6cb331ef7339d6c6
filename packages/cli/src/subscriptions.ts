import { type Broker, RedeliverError, type Subscription, steps } from '@redeliver/core';
import { type Command, Option } from 'commander';
import { type Brokers, DRIVERS, driverOf } from './brokers.ts';
import { type ConfigEntry, loadConfig } from './config.ts';
import { addGroup, decimal, repeated, wholeNumber } from './flags.ts';

export interface SubscriptionFlags {
  readonly config?: string | undefined;
  readonly source?: string | undefined;
  readonly group?: string | undefined;
  readonly queue?: string | undefined;
  readonly retry?: string | undefined;
  readonly deadLetters?: string | undefined;
  readonly filter?: string[] | undefined;
  readonly ordering?: 'key' | 'none';
  readonly startFrom?: 'earliest' | 'latest';
  readonly attempts?: number;
  readonly backoff?: string;
  readonly jitter?: number;
  readonly maxDelay?: string;
}

export interface Target {
  readonly broker: Broker;
  readonly subscription: Subscription;
}

export const URL_ARGUMENT = ['[url]', "the broker (default: the config module's, or $REDELIVER_URL)"] as const;
export const configOption = (): Option =>
  new Option('-c, --config <module>', 'a module that exports subscriptions; --source and --group pick among them');

/**
 * Every command accepts all subscription flags, so that a user can reuse one set of them. `policy` says whether the
 * command uses the policy's flags, and so whether its help lists them.
 */
export function withSubscription(command: Command, { policy = false } = {}): Command {
  const notWithConfig = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts('config');
  addGroup(command, 'Subscription:', [
    configOption(),
    new Option('-s, --source <name>', 'the queue, topic or exchange that producers write to'),
    new Option('-g, --group <name>', 'the consumer group'),
    notWithConfig('--queue <name>', 'an existing queue that the group reads'),
    notWithConfig('--retry <name>', 'an existing queue or topic for its retries'),
    notWithConfig('--dead-letters <name>', 'an existing dead-letter queue or topic'),
    notWithConfig('--filter <pattern>', 'a routing key or tag (repeatable)').argParser(repeated),
    notWithConfig('--ordering <by>', 'whether each key keeps its order').choices(['key', 'none']),
  ]);
  const policyOptions = [
    notWithConfig('--attempts <n>', 'handler runs, the first included').argParser(wholeNumber),
    notWithConfig('--backoff <waits>', 'the waits between them, such as 1s,10s,5m; the last repeats'),
    notWithConfig('--jitter <share>', 'lengthens each wait by up to this share, from 0 to 1').argParser(decimal),
    notWithConfig('--max-delay <duration>', 'the longest wait that a handler may ask for'),
    notWithConfig('--start-from <where>', 'where a new group begins').choices(['earliest', 'latest']),
  ];
  return addGroup(
    command,
    'Policy:',
    policyOptions.map((option) => option.hideHelp(!policy)),
  );
}

/** Adds a command that takes the broker's URL and a subscription. */
export function subscriptionCommand(
  parent: Command,
  name: string,
  description: string,
  { policy = false } = {},
): Command {
  const command = parent.command(name).description(description);
  return withSubscription(command.argument(...URL_ARGUMENT), { policy });
}

export function usageError(message: string): never {
  throw new RedeliverError('INVALID_OPTION', message);
}

function fromFlags(flags: SubscriptionFlags): ConfigEntry {
  const { source, group, queue, retry, deadLetters, filter, ordering, startFrom, attempts, jitter, maxDelay } = flags;
  if (source === undefined || group === undefined) usageError('Give --source and --group, or --config.');
  const backoff = flags.backoff === undefined ? undefined : steps(...flags.backoff.split(','));
  const policy = { attempts, backoff, jitter, maxDelay };
  return { source, group, names: { queue, retry, deadLetters }, filter, ordering, startFrom, policy };
}

/** With a config module, a driver's name in place of a URL picks the entries on that broker. */
export const isDriverName = (text: string | undefined): boolean => Object.hasOwn(DRIVERS, text ?? '');

function list(entries: readonly ConfigEntry[]): string {
  const on = ({ broker }: ConfigEntry): string => (broker ? `${driverOf(broker)} ` : '');
  return entries.map((entry) => `\n  ${on(entry)}--source ${entry.source} --group ${entry.group}`).join('');
}

async function entriesOf(url: string | undefined, flags: SubscriptionFlags): Promise<ConfigEntry[]> {
  if (flags.config === undefined) return [{ ...fromFlags(flags), broker: url }];
  const all = await loadConfig(flags.config);
  const picked = all.filter(
    ({ broker, source, group }) =>
      source === (flags.source ?? source) &&
      group === (flags.group ?? group) &&
      (!isDriverName(url) || (broker !== undefined && driverOf(broker) === url)),
  );
  if (picked.length === 0) usageError(`No subscription in ${flags.config} matches. It has:${list(all)}`);
  return url === undefined || isDriverName(url) ? picked : picked.map((entry) => ({ ...entry, broker: url }));
}

export function openBroker(brokers: Brokers, given: string | Broker | undefined): Promise<Broker> {
  return brokers.open(given ?? (process.env.REDELIVER_URL || usageError('Give the broker URL, or set REDELIVER_URL.')));
}

/** The subscriptions that a command line names, each with its broker. */
export async function targetsOf(
  brokers: Brokers,
  url: string | undefined,
  flags: SubscriptionFlags,
): Promise<Target[]> {
  const targets: Target[] = [];
  for (const { broker, ...subscription } of await entriesOf(url, flags)) {
    targets.push({ broker: await openBroker(brokers, broker), subscription });
  }
  return targets;
}

/** For a command that must not guess which subscription is meant. */
export async function targetOf(brokers: Brokers, url: string | undefined, flags: SubscriptionFlags): Promise<Target> {
  const entries = await entriesOf(url, flags);
  if (entries.length > 1) usageError(`This command works on one subscription. Add one of:${list(entries)}`);
  const { broker, ...subscription } = entries[0] as ConfigEntry;
  return { broker: await openBroker(brokers, broker), subscription };
}

export function labelOf({ broker, subscription }: Target): string {
  return `${subscription.source}/${subscription.group} on ${broker.name}`;
}

/** What every JSON line about a subscription starts with. */
export function identityOf({ broker, subscription: { source, group } }: Target): object {
  return { broker: broker.name, source, group };
}
