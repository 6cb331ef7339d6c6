import { type Finding, missing, notChecked, type Route } from '@redeliver/core/driver';
import { hasCode, missingAdopted, missingMarks } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { usesNacks } from '../consume/nacks.ts';
import { describe, type TopicSubscription, topicsOf } from './names.ts';
import {
  type CheckedTopic,
  checkBacklogQuota,
  checkDelays,
  checkInactiveDeletion,
  checkSchema,
  checkSubscriptionExpiry,
  checkTimeToLive,
  type PolicyCheck,
} from './policies.ts';

const ON_EVERY_TOPIC = [checkBacklogQuota, checkSubscriptionExpiry, checkInactiveDeletion];

export async function inspect(connection: Connection, route: Route, signal: AbortSignal): Promise<Finding[]> {
  const { admin, settings } = connection;
  if (!admin.configured) {
    const why = 'the URL has no admin address, so the broker may create a missing or misspelt topic';
    return [notChecked('The topics', why, 'Add it to the URL, as in "?admin=http://localhost:8080".')];
  }
  const { source, retry, deadLetters, marks } = topicsOf(route);
  const ordered = route.ordering === 'key';
  const native = usesNacks(settings, route);
  const waitMs = Math.max(route.longestWaitMs, 1);

  const inspectTopic = async (
    place: TopicSubscription,
    adopted: string | undefined,
    checks: readonly PolicyCheck[],
    content: Omit<CheckedTopic, 'topic'>,
  ): Promise<Finding[]> => {
    const { topic } = place;
    const found = await admin.subscriptions(topic, signal);
    if (!found && adopted) return [missingAdopted(`Topic ${topic}`)];
    if (!found?.includes(place.subscription)) return [(place === marks ? missingMarks : missing)(describe(place))];
    if (place === source) await connection.ping(topic, signal);
    const results = checks.map((check) => check(admin, { topic, ...content }, signal));
    return [
      ...(place === retry ? takenByAnother(retry, found) : []),
      ...(await gather("The topics' policies", results)),
    ];
  };
  const check = (...args: Parameters<typeof inspectTopic>): Promise<Finding[]> =>
    gather(`Topic ${args[0].topic}`, [inspectTopic(...args)]);

  const copies = [checkTimeToLive, ...ON_EVERY_TOPIC, checkSchema];
  const findings = await Promise.all([
    // With ordering or nacks, a failed message waits unacknowledged in the source.
    check(source, undefined, [checkTimeToLive, ...ON_EVERY_TOPIC], {
      holds: 'messages',
      keepsMs: ordered || native ? waitMs : 0,
    }),
    check(retry, route.names.retry, ordered ? copies : [...copies, checkDelays], { holds: 'retries', keepsMs: waitMs }),
    check(deadLetters, route.names.deadLetters, copies, { holds: 'dead letters', keepsMs: Number.POSITIVE_INFINITY }),
    native ? [] : check(marks, undefined, [], { holds: 'crash markers', keepsMs: 0 }),
  ]);
  // A role that may read no policies is told so once.
  return [...new Map(findings.flat().map((finding) => [finding.problem, finding])).values()];
}

/** Pulsar's names are ambiguous: source `a-b` with group `c` has the retry topic of source `a` with group `b-c`. */
export function takenByAnother(
  { topic, subscription }: TopicSubscription,
  subscriptions: readonly string[],
): Finding[] {
  const other = subscriptions.find((each) => each !== subscription && topic.endsWith(`-${each}-RETRY`));
  if (other === undefined) return [];
  const problem = `Topic ${topic} holds the retries of group "${other}", so group "${subscription}" cannot use it.`;
  const fix = 'Rename the group, or give it topics of its own with names.retry and names.deadLetters.';
  return [{ severity: 'error', code: 'INVALID_NAME', problem, fix }];
}

/**
 * The findings of the checks that could be made, and one warning if any could not: a role that may only consume and
 * produce cannot read policies, and a broker may have topic policies turned off.
 */
async function gather(what: string, checks: readonly Promise<Finding[]>[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  let why: string | undefined;
  for (const result of await Promise.allSettled(checks)) {
    if (result.status === 'fulfilled') findings.push(...result.value);
    else if (hasCode(result.reason, 'ACCESS_DENIED')) why ??= 'this role may not read that';
    else if (hasCode(result.reason, 'UNSUPPORTED', 'BROKER_ERROR')) why ??= result.reason.message.replace(/\.$/, '');
    else throw result.reason;
  }
  return why ? [...findings, notChecked(what, why, 'Run "redeliver doctor" as an admin.')] : findings;
}
