import { type Broker, RedeliverError, type Subscription, steps } from '@redeliver/core';
import { type Command, Option } from 'commander';
import { type Brokers, DRIVERS, driverOf } from './brokers.ts';
import { type Entry, loadConfig } from './config.ts';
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

/** Every command takes them all, so that one set of flags serves. Help lists the policy's only where they matter. */
export function withSubscription(command: Command, { policy = false } = {}): Command {
  const own = (flags: string, description: string): Option => new Option(flags, description).conflicts('config');
  addGroup(command, 'Subscription:', [
    configOption(),
    new Option('-s, --source <name>', 'the queue, topic or exchange that producers write to'),
    new Option('-g, --group <name>', 'the consumer group'),
    own('--queue <name>', 'an existing queue that the group reads'),
    own('--retry <name>', 'an existing queue or topic for its retries'),
    own('--dead-letters <name>', 'an existing dead-letter queue or topic'),
    own('--filter <pattern>', 'a routing key or tag (repeatable)').argParser(repeated),
    own('--ordering <by>', 'whether each key keeps its order').choices(['key', 'none']),
  ]);
  const policyOptions = [
    own('--attempts <n>', 'handler runs, the first included').argParser(wholeNumber),
    own('--backoff <waits>', 'the waits between them, such as 1s,10s,5m; the last repeats'),
    own('--jitter <share>', 'lengthens each wait by up to this share, from 0 to 1').argParser(decimal),
    own('--max-delay <duration>', 'the longest wait that a handler may ask for'),
    own('--start-from <where>', 'where a new group begins').choices(['earliest', 'latest']),
  ];
  return addGroup(
    command,
    'Policy:',
    policyOptions.map((option) => option.hideHelp(!policy)),
  );
}

export function usage(message: string): never {
  throw new RedeliverError('INVALID_OPTION', message);
}

function fromFlags(flags: SubscriptionFlags): Entry {
  const { source, group, queue, retry, deadLetters, filter, ordering, startFrom, attempts, jitter, maxDelay } = flags;
  if (source === undefined || group === undefined) usage('Give --source and --group, or --config.');
  const backoff = flags.backoff === undefined ? undefined : steps(...flags.backoff.split(','));
  const policy = { attempts, backoff, jitter, maxDelay };
  return { source, group, names: { queue, retry, deadLetters }, filter, ordering, startFrom, policy };
}

/** With a config module, a driver's name in place of a URL picks the entries on that broker. */
export const isDriverName = (text: string | undefined): boolean => Object.hasOwn(DRIVERS, text ?? '');

function list(entries: readonly Entry[]): string {
  const on = ({ broker }: Entry): string => (broker ? `${driverOf(broker)} ` : '');
  return entries.map((entry) => `\n  ${on(entry)}--source ${entry.source} --group ${entry.group}`).join('');
}

async function entriesOf(url: string | undefined, flags: SubscriptionFlags): Promise<Entry[]> {
  if (flags.config === undefined) return [{ ...fromFlags(flags), broker: url }];
  const all = await loadConfig(flags.config);
  const picked = all.filter(
    ({ broker, source, group }) =>
      source === (flags.source ?? source) &&
      group === (flags.group ?? group) &&
      (!isDriverName(url) || (broker !== undefined && driverOf(broker) === url)),
  );
  if (picked.length === 0) usage(`No subscription in ${flags.config} matches. It has:${list(all)}`);
  return url === undefined || isDriverName(url) ? picked : picked.map((entry) => ({ ...entry, broker: url }));
}

export function openBroker(brokers: Brokers, given: string | Broker | undefined): Promise<Broker> {
  return brokers.open(given ?? (process.env.REDELIVER_URL || usage('Give the broker URL, or set REDELIVER_URL.')));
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
  if (entries.length > 1) usage(`This command works on one subscription. Add one of:${list(entries)}`);
  const { broker, ...subscription } = entries[0] as Entry;
  return { broker: await openBroker(brokers, broker), subscription };
}

export function labelOf({ broker, subscription }: Target): string {
  return `${subscription.source}/${subscription.group} on ${broker.name}`;
}

/** What every JSON line about a subscription starts with. */
export function identityOf({ broker, subscription: { source, group } }: Target): object {
  return { broker: broker.name, source, group };
}
