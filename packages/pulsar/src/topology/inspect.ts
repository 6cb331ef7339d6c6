import { type Finding, missing, notChecked, type Route } from '@redeliver/core/driver';
import { checkRetention, formatMs, hasCode, missingAdopted, missingMarks } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { usesNacks } from '../consume/nacks.ts';
import { ASK_EARLY_MS, BROKER_EARLY_MS, HOLD_MS } from '../consume/timing.ts';
import type { Admin } from '../protocol/admin.ts';
import { describe, type TopicSubscription, topicsOf } from './names.ts';

export async function inspect(connection: Connection, route: Route, signal: AbortSignal): Promise<Finding[]> {
  const { admin, settings } = connection;
  if (!admin.configured) {
    const why = 'the URL has no admin address, so the broker may create a missing or misspelt topic';
    return [notChecked('The topics', why, 'Add it to the URL, as in "?admin=http://localhost:8080".')];
  }
  const { source, retry, deadLetters, marks } = topicsOf(route);
  const subscribed = async (place: TopicSubscription, option?: 'retry' | 'deadLetters'): Promise<Finding[]> => {
    const found = await admin.subscriptions(place.topic, signal);
    if (!found && option && route.names[option]) return [missingAdopted(`Topic ${place.topic}`)];
    if (!found?.includes(place.subscription)) return [(place === marks ? missingMarks : missing)(describe(place))];
    if (place === source) await connection.ping(source.topic, signal);
    if (place === deadLetters) return checkDeadLetters(admin, place.topic, signal);
    if (place !== retry) return [];
    return [...takenByAnother(retry, found), ...(await checkRetries(admin, place.topic, route, signal))];
  };
  const checks = [
    orUnchecked(source, subscribed(source)),
    orUnchecked(retry, subscribed(retry, 'retry')),
    orUnchecked(deadLetters, subscribed(deadLetters, 'deadLetters')),
    usesNacks(settings, route) ? [] : orUnchecked(marks, subscribed(marks)),
  ];
  return (await Promise.all(checks)).flat();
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

async function checkRetries(admin: Admin, topic: string, route: Route, signal: AbortSignal): Promise<Finding[]> {
  type Delays = { active: boolean; tickTime: number; maxDeliveryDelayInMillis?: number };
  const [ttlSeconds, delays] = await Promise.all([
    admin.read<number>(topic, 'messageTTL?applied=true', signal),
    admin.read<Delays>(topic, 'delayedDelivery?applied=true', signal),
  ]);
  const findings = ttlSeconds
    ? checkRetention(`Topic ${topic}`, ttlSeconds * 1000, route.longestWaitMs, noTtl(topic))
    : [];
  if (!delays || route.ordering === 'key') return findings;

  const fix = `Run "pulsar-admin topicPolicies set-delayed-delivery --enable --time 1s --maxDelay 0s ${topic}".`;
  const longestMs = delays.active ? delays.maxDeliveryDelayInMillis || Number.POSITIVE_INFINITY : 0;
  if (route.longestWaitMs > (delays.active ? longestMs + ASK_EARLY_MS : HOLD_MS)) {
    const problem = `Topic ${topic} delays a message by at most ${formatMs(longestMs)}, but a retry may wait for ${formatMs(route.longestWaitMs)}.`;
    findings.push({ severity: 'error', code: 'WAIT_TOO_LONG', problem, fix });
  } else if (delays.active && delays.tickTime >= BROKER_EARLY_MS) {
    const problem = `Topic ${topic} checks delayed messages every ${formatMs(delays.tickTime)}, so retries may be that late.`;
    findings.push({ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix });
  }
  return findings;
}

async function checkDeadLetters(admin: Admin, topic: string, signal: AbortSignal): Promise<Finding[]> {
  const [ttlSeconds, idleMinutes] = await Promise.all([
    admin.read<number>(topic, 'messageTTL?applied=true', signal),
    // Older brokers cannot tell this for a topic.
    admin.read<number>(topic, 'subscriptionExpirationTime?applied=true', signal).catch(() => undefined),
  ]);
  const findings: Finding[] = [];
  if (ttlSeconds) {
    const problem = `Topic ${topic} deletes dead letters after ${formatMs(ttlSeconds * 1000)}.`;
    findings.push({ severity: 'warning', code: 'RETENTION_TOO_SHORT', problem, fix: noTtl(topic) });
  }
  if (idleMinutes) {
    const problem = `Topic ${topic} loses its subscription, and every dead letter, when nobody has read it for ${formatMs(idleMinutes * 60_000)}.`;
    const fix =
      'Set its subscription expiration time to 0, or use a topic in another namespace with names.deadLetters.';
    findings.push({ severity: 'error', code: 'UNSAFE_TOPOLOGY', problem, fix });
  }
  return findings;
}

function noTtl(topic: string): string {
  return `Run "pulsar-admin topicPolicies set-message-ttl --ttl 0 ${topic}".`;
}

/** A role that may only consume and produce cannot read everything, and a broker may have topic policies turned off. */
async function orUnchecked({ topic }: TopicSubscription, check: Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check;
  } catch (error) {
    if (!hasCode(error, 'ACCESS_DENIED', 'BROKER_ERROR')) throw error;
    return [notChecked(`Topic ${topic}`, error.message.replace(/\.$/, ''), 'Run "redeliver doctor" as an admin.')];
  }
}
