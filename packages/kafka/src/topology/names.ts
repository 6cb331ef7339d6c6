import { createHash } from 'node:crypto';
import type { Route } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';
import type { Settings } from '../options.ts';

/** A subscription's topics. Their names are a stored format. */
export interface Topics {
  readonly source: string;
  /** Retries that wait less than a second, redriven letters and migrated messages. */
  readonly inbox: string;
  readonly deadLetters: string;
  /** Records of which dead letters are gone, since Kafka can delete only the start of a partition. Also the lock and replies. */
  readonly removals: string;
  /** Backups of the group's commits. A subscription works without it. */
  readonly positions: string;
  tier(delayMs: number): string;
  /** The delay of a topic that is one of this subscription's tiers, under any policy. */
  delayOf(topic: string): number | undefined;
  /** Whether the group reads it: the source, the inbox, or a tier. */
  isRead(topic: string): boolean;
}

export function checkTopic(what: string, name: string): string {
  if (/^(?!\.\.?$)[\w.-]{1,249}$/.test(name)) return name;
  return invalid(what, 'a Kafka topic name: 1 to 249 letters, digits, ".", "_" and "-"', name, 'INVALID_NAME');
}

/** Without "." or "_", which Kafka takes for the same, so that no two pairs of source and group share a name. */
function labelOf(group: string): string {
  if (/^[a-z\d-]+$/i.test(group)) return group;
  return `${group.replace(/[^a-z\d-]/gi, '-')}-${createHash('sha256').update(group).digest('hex').slice(0, 8)}`;
}

export function topicsOf({ source, group, names }: Route, { topicPrefix }: Pick<Settings, 'topicPrefix'>): Topics {
  const base = `${topicPrefix}${checkTopic('source', source)}.${labelOf(group)}`;
  const own = (suffix: string): string => checkTopic('The topic named after source and group', `${base}.${suffix}`);
  const inbox = names.retry === undefined ? own('retry') : checkTopic('names.retry', names.retry);
  const tierPrefix = `${base}.retry-`;
  const delayOf = (topic: string): number | undefined => {
    const seconds = topic.startsWith(tierPrefix) && /^([1-9]\d*)s$/.exec(topic.slice(tierPrefix.length))?.[1];
    return seconds && topic !== inbox && topic !== names.deadLetters ? Number(seconds) * 1000 : undefined;
  };
  return {
    source,
    inbox,
    deadLetters: names.deadLetters === undefined ? own('dlt') : checkTopic('names.deadLetters', names.deadLetters),
    removals: own('dlt-removed'),
    positions: own('positions'),
    tier: (delayMs) => own(`retry-${Math.floor(delayMs / 1000)}s`),
    delayOf,
    isRead: (topic) => topic === source || topic === inbox || delayOf(topic) !== undefined,
  };
}
