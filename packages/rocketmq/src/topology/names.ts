import { createHash } from 'node:crypto';
import { RedeliverError, type Route } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';
import type { TopicQueue } from '../protocol/admin.ts';

const LONGEST_TOPIC = 127;
const LONGEST_GROUP = 120;

/** Where the broker keeps a classic consumer's retries until they are due, with a queue for each delay level. */
export const SCHEDULE_TOPIC = 'SCHEDULE_TOPIC_XXXX';

/** A subscription's topics. The names are a stored format. */
export interface Topics {
  readonly source: string;
  /** Takes redriven, migrated and copied messages. Only this group reads it. */
  readonly inbox: string;
  readonly deadLetters: string;
  /** Where the broker itself moves messages. It is `deadLetters`, unless that is adopted. */
  readonly brokerDeadLetters: string;
  /** Holds the control records. There is one for each group, as there is one dead-letter topic. */
  readonly notes: string;
  /** Where a classic push consumer of the group, if it had one, got its retries. */
  readonly classicRetries: string;
}

function checkName(what: string, name: string, longest: number): void {
  if (name.length <= longest && /^[\w%|-]+$/.test(name)) return;
  invalid(`A RocketMQ ${what}`, `at most ${longest} letters, digits and "_-%|" (no dots)`, name, 'INVALID_NAME');
}

export function checkSource(source: string): void {
  checkName('topic', source, LONGEST_TOPIC);
  if (/^(%RETRY%|%DLQ%|rmq_sys_|TBW102$)/.test(source)) {
    invalid('The source', "a topic of your own, not one of the broker's", source, 'INVALID_NAME');
  }
}

/** The hash tells `a-b` and `c` from `a` and `b-c`, without characters that hosted services refuse. */
function derived(role: string, ...parts: string[]): string {
  const suffix = `-${role}-${createHash('sha256').update(parts.join(' ')).digest('hex').slice(0, 8)}`;
  return parts.join('-').slice(0, LONGEST_TOPIC - suffix.length) + suffix;
}

const known = new WeakMap<Route, Topics>();

export function topicsOf(route: Route): Topics {
  const { source, group, names } = route;
  const topics = known.get(route) ?? {
    source,
    inbox: names.retry ?? derived('inbox', source, group),
    deadLetters: names.deadLetters ?? `%DLQ%${group}`,
    brokerDeadLetters: `%DLQ%${group}`,
    notes: derived('notes', group),
    classicRetries: `%RETRY%${group}`,
  };
  known.set(route, topics);
  return topics;
}

/** Where the broker puts a message whose invisibility has ended, without and with `enableRetryTopicV2`. */
export function retryTopics(group: string, topic: string): string[] {
  return [`%RETRY%${group}_${topic}`, `%RETRY%${group}+${topic}`];
}

/** The queues that the retry topics of these queues would have. They may not exist. */
export function popRetryQueues(group: string, queues: readonly TopicQueue[]): TopicQueue[] {
  const firsts = queues.filter(({ queueId }) => queueId === 0);
  return firsts.flatMap((queue) => retryTopics(group, queue.topic).map((topic) => ({ ...queue, topic })));
}

export function checkNames(route: Route): void {
  checkSource(route.source);
  checkName('group', route.group, LONGEST_GROUP);
  if (route.names.queue !== undefined) {
    const message = 'On RocketMQ a group reads the source topic itself. Leave out names.queue, and set source to it.';
    throw new RedeliverError('UNSUPPORTED', message);
  }
  const { source, inbox, deadLetters } = topicsOf(route);
  for (const topic of [inbox, deadLetters]) checkName('topic', topic, LONGEST_TOPIC);
  if (inbox.startsWith('%RETRY%')) {
    invalid('names.retry', 'a topic of your own (the broker reads %RETRY% by itself)', inbox, 'INVALID_NAME');
  }
  if (new Set([source, inbox, deadLetters]).size < 3) {
    invalid(
      'source, names.retry and names.deadLetters',
      'three topics',
      `${source}, ${inbox}, ${deadLetters}`,
      'INVALID_NAME',
    );
  }
}
