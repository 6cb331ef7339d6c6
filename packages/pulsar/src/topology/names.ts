import { RedeliverError, type Route } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';

/** A subscription, and the full name of its topic. */
export interface TopicSubscription {
  readonly topic: string;
  readonly subscription: string;
}

/** Where a route's messages are. These names are a stored format. */
export interface RouteTopics {
  readonly source: TopicSubscription;
  readonly retry: TopicSubscription;
  readonly deadLetters: TopicSubscription;
  readonly marks: TopicSubscription;
  /** Removal records. The topic is created when a removal from a very long dead-letter queue first needs it. */
  readonly removals: TopicSubscription;
}

/** One name for every group, so that groups that share a dead-letter topic agree on what has been removed. */
const OUR_SUBSCRIPTION = 'redeliver';
const TOPIC = /^(?:(?:persistent:\/\/)?([\w=:.-]+\/[\w=:.-]+)\/)?([\w=:.-]{1,255})$/;
const PARTITION = /-partition-\d+$/;

export function fullName(name: string, what = 'A Pulsar source'): string {
  const [, namespace = 'public/default', topic] = TOPIC.exec(name) ?? [];
  if (topic && !/(^|\/)\.\.?(\/|$)/.test(name)) return `persistent://${namespace}/${topic}`;
  const expected = `"topic" or "persistent://tenant/namespace/topic", of letters, digits and "-_.:="`;
  return invalid(what, expected, name, 'INVALID_NAME');
}

/** `tenant/namespace` of a topic's full name. */
export function namespaceOf(topic: string): string {
  return topic.split('/').slice(2, 4).join('/');
}

export function withoutPartition(topic: string): string {
  return topic.replace(PARTITION, '');
}

export function topicsOf({ source, group, names }: Route): RouteTopics {
  const topic = fullName(source);
  if (PARTITION.test(topic)) invalid('A Pulsar source', 'a whole topic, not one partition', source, 'INVALID_NAME');
  if (!/^[\w=:.-]{1,255}$/.test(group) || /^\.\.?$/.test(group)) {
    invalid('A Pulsar group', 'letters, digits and "-_.:="', group, 'INVALID_NAME');
  }
  const retry = names.retry ? fullName(names.retry, 'names.retry') : `${topic}-${group}-RETRY`;
  const letters = names.deadLetters ? fullName(names.deadLetters, 'names.deadLetters') : `${topic}-${group}-DLQ`;
  if (new Set([topic, retry, letters]).size < 3) {
    const message = `The source, names.retry and names.deadLetters must be three topics, but they are ${topic}, ${retry} and ${letters}.`;
    throw new RedeliverError('INVALID_NAME', message);
  }
  return {
    source: { topic, subscription: group },
    retry: { topic: retry, subscription: group },
    deadLetters: { topic: letters, subscription: OUR_SUBSCRIPTION },
    marks: { topic: `${retry}-MARKS`, subscription: OUR_SUBSCRIPTION },
    removals: { topic: `${letters}-REMOVED`, subscription: OUR_SUBSCRIPTION },
  };
}

export function describe({ topic, subscription }: TopicSubscription): string {
  return `Subscription "${subscription}" on topic ${topic}`;
}
