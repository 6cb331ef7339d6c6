import type { BrokerPlan, Route } from '@redeliver/core/driver';
import { HEARTBEAT_TOPIC } from '../protocol/heartbeats.ts';
import { retryTopics, SCHEDULE_TOPIC, topicsOf } from './names.ts';

/** RocketMQ's ACL 2.0 entries. Those for consuming also cover counts and every operation on dead letters and retries. */
export function permissionsFor(route: Route): BrokerPlan['permissions'] {
  const { group } = route;
  const { source, inbox, deadLetters, brokerDeadLetters, notes } = topicsOf(route);
  const topics = (actions: string, ...names: string[]) =>
    [...new Set(names)].map((name) => `${actions} on Topic:${name}`);
  const retries = [source, inbox].flatMap((topic) => retryTopics(group, topic));
  const consume = [
    `Sub and Get on Group:${group}`,
    ...topics('Sub and Get', source),
    ...topics('Pub, Sub and Get', inbox, notes, deadLetters),
    ...topics(
      'Sub and Get',
      ...(deadLetters === brokerDeadLetters ? [] : [brokerDeadLetters]),
      HEARTBEAT_TOPIC,
      SCHEDULE_TOPIC,
    ),
    // The broker checks most requests about a retry topic against a group of that topic's name.
    ...retries.flatMap((name) => [`Get on Topic:${name}`, `Get on Group:${name.replace('%RETRY%', '')}`]),
    'List on Group:*',
    'Get on Cluster:*',
  ];
  return {
    consume,
    provision: [...consume, `Create on Group:${group}`, ...topics('Create', source, inbox, notes, deadLetters)],
  };
}
