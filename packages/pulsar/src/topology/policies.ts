// The broker's policies that would lose messages or hold them up. Each check throws if it cannot read its policy.
import type { Finding } from '@redeliver/core/driver';
import { checkRetention, formatMs, hasCode } from '@redeliver/core/internal';
import { ASK_EARLY_MS, BROKER_EARLY_MS, HOLD_MS } from '../consume/timing.ts';
import type { Admin } from '../protocol/admin.ts';
import { readDelayPolicy } from '../protocol/delays.ts';
import { forClient } from '../protocol/schemas.ts';
import { namespaceOf } from './names.ts';

export interface CheckedTopic {
  readonly topic: string;
  /** What would be lost, as a plural: `dead letters`. */
  readonly holds: string;
  /** How long a failed message may stay unacknowledged here. 0 on a source whose retries wait elsewhere. */
  readonly keepsMs: number;
}

export type PolicyCheck = (admin: Admin, checked: CheckedTopic, signal: AbortSignal) => Promise<Finding[]>;

const setPolicy = (command: string, topic: string): string => `Run "pulsar-admin topicPolicies ${command} ${topic}".`;
const unsafe = (problem: string, fix: string): Finding => ({
  severity: 'error',
  code: 'UNSAFE_TOPOLOGY',
  problem,
  fix,
});
const warning = (finding: Finding): Finding => ({ ...finding, severity: 'warning' });

export const checkTimeToLive: PolicyCheck = async (admin, { topic, holds, keepsMs }, signal) => {
  const ttlMs = ((await admin.policy<number>(topic, 'messageTTL', signal)) ?? 0) * 1000;
  if (ttlMs <= 0) return [];
  const fix = setPolicy('set-message-ttl --ttl 0', topic);
  if (Number.isFinite(keepsMs)) return checkRetention(`Topic ${topic}`, ttlMs, keepsMs, fix);
  const problem = `Topic ${topic} deletes ${holds} after ${formatMs(ttlMs)}.`;
  return [{ severity: 'warning', code: 'RETENTION_TOO_SHORT', problem, fix }];
};

/** To the broker, dead letters and waiting retries are a backlog like any other. */
export const checkBacklogQuota: PolicyCheck = async (admin, { topic, holds, keepsMs }, signal) => {
  type Quota = { limitSize: number; limitTime: number; policy: string };
  const quotas = (await admin.policy<Record<string, Quota>>(topic, 'backlogQuotaMap', signal)) ?? {};
  return Object.entries(quotas).flatMap(([type, { limitSize, limitTime, policy }]) => {
    const byAge = type === 'message_age';
    if (byAge ? limitTime < 0 || limitTime * 1000 > keepsMs : limitSize < 0) return [];
    const limit = byAge ? `is ${formatMs(limitTime * 1000)} old` : `reaches ${limitSize} bytes`;
    const unlimited = `${byAge ? '--limitTime' : '--limit'} -1 --type ${type} --policy producer_request_hold`;
    const fix = setPolicy(`set-backlog-quota ${unlimited}`, topic);
    if (policy === 'consumer_backlog_eviction') {
      const finding = unsafe(
        `Topic ${topic} has a backlog quota that deletes ${holds} once its backlog ${limit}.`,
        fix,
      );
      // How long a source keeps what no consumer has reached is for its owner to decide.
      return keepsMs > 0 ? finding : warning(finding);
    }
    const problem = `Topic ${topic} has a backlog quota that refuses writes once its backlog ${limit}. Failed messages then stay unacknowledged, and count against the source's own quota.`;
    return keepsMs > 0 ? warning(unsafe(problem, fix)) : [];
  });
};

export const checkSubscriptionExpiry: PolicyCheck = async (admin, { topic, holds }, signal) => {
  const minutes = await subscriptionExpiryMinutes(admin, topic, signal);
  if (!minutes) return [];
  const problem = `Topic ${topic} loses its subscription, and its ${holds}, when nobody has read it for ${formatMs(minutes * 60_000)}.`;
  const fix = `Run "pulsar-admin namespaces set-subscription-expiration-time --time 0 ${namespaceOf(topic)}", and remove any such policy from the topic.`;
  return [unsafe(problem, fix)];
};

/** Pulsar 4.0 has this setting only on the namespace, and where that has no value, on the broker. */
async function subscriptionExpiryMinutes(admin: Admin, topic: string, signal: AbortSignal): Promise<number> {
  try {
    return (await admin.policy<number>(topic, 'subscriptionExpirationTime', signal)) ?? 0;
  } catch (error) {
    if (!hasCode(error, 'UNSUPPORTED')) throw error;
  }
  const path = `namespaces/${namespaceOf(topic)}/subscriptionExpirationTime`;
  const ofNamespace = await admin.setting<number>(topic, path, signal);
  if (ofNamespace !== undefined) return ofNamespace;
  const ofBroker = await admin.setting<Record<string, string>>(topic, 'brokers/configuration/runtime', signal);
  return Number(ofBroker?.subscriptionExpirationTimeMinutes);
}

/** The default mode spares a topic that has a subscription. The other deletes the subscription with the topic. */
export const checkInactiveDeletion: PolicyCheck = async (admin, { topic, holds }, signal) => {
  type Policy = { deleteWhileInactive: boolean; inactiveTopicDeleteMode: string; maxInactiveDurationSeconds: number };
  const policy = await admin.policy<Policy>(topic, 'inactiveTopicPolicies', signal);
  if (!policy?.deleteWhileInactive || policy.inactiveTopicDeleteMode !== 'delete_when_subscriptions_caught_up')
    return [];
  const seconds = policy.maxInactiveDurationSeconds;
  const problem = `Topic ${topic} is deleted with its subscription once it has been empty and idle for ${formatMs(seconds * 1000)}, after which it keeps no ${holds}.`;
  const safe = `--disable-delete-while-inactive --max-inactive-duration ${seconds}s --delete-mode delete_when_no_subscriptions`;
  return [unsafe(problem, setPolicy(`set-inactive-topic-policies ${safe}`, topic))];
};

export const checkDelays: PolicyCheck = async (admin, { topic, keepsMs }, signal) => {
  const { longestMs, tickMs } = await readDelayPolicy(admin, topic, signal);
  const fix = setPolicy('set-delayed-delivery --enable --time 1s --maxDelay 0s', topic);
  if (keepsMs > (longestMs > 0 ? longestMs + ASK_EARLY_MS : HOLD_MS)) {
    const problem = `Topic ${topic} delays a message by at most ${formatMs(longestMs)}, but a retry may wait for ${formatMs(keepsMs)}.`;
    return [{ severity: 'error', code: 'WAIT_TOO_LONG', problem, fix }];
  }
  if (longestMs === 0 || tickMs < BROKER_EARLY_MS) return [];
  const problem = `Topic ${topic} checks delayed messages every ${formatMs(tickMs)}, so retries may be that late.`;
  return [{ severity: 'warning', code: 'TOPOLOGY_DIFFERS', problem, fix }];
};

export const checkSchema: PolicyCheck = async (admin, { topic, holds }, signal) => {
  const schema = await admin.schema(topic, signal);
  if (!schema || forClient(schema) || !(await admin.policy(topic, 'schemaValidationEnforced', signal))) return [];
  const problem = `Topic ${topic} takes ${holds} only from producers that declare its ${schema.type} schema, which pulsar-client cannot.`;
  const fix = `Run "pulsar-admin schemas delete ${topic}", or use a topic in a namespace that does not enforce schemas.`;
  return [{ severity: 'error', code: 'UNSUPPORTED', problem, fix }];
};
