import type { Finding, Resource, Route } from '@redeliver/core/driver';
import type { RedrivePolicy } from '../protocol/attributes.ts';
import type { SqsQueue } from '../protocol/queue.ts';
import { GROUP_TAG, ROLE_TAG } from './names.ts';

/** A route, and the queues that it has on one broker. */
export interface Topology {
  readonly route: Route;
  readonly native: boolean;
  readonly queue: SqsQueue;
  readonly deadLetters: SqsQueue;
  /** None in native mode. */
  readonly records: SqsQueue | undefined;
}

export function tagsFor(route: Route, role: Resource['role']): Record<string, string> {
  return { [GROUP_TAG]: route.group, [ROLE_TAG]: role };
}

/** Whether a queue's tags give it to another group, or another role. */
export function taken(name: string, tags: Record<string, string>, route: Route, role: Resource['role']): Finding[] {
  const { [GROUP_TAG]: itsGroup = route.group, [ROLE_TAG]: itsRole = role } = tags;
  if (itsGroup === route.group && itsRole === role) return [];
  const retag = `If that group is gone or renamed, remove the queue's "${GROUP_TAG}" and "${ROLE_TAG}" tags.`;
  const [problem, fix] =
    itsRole === role
      ? [
          `Queue "${name}" serves group "${itsGroup}", and group "${route.group}" would take messages away from it.`,
          `Give each group a queue of its own, and subscribe them all to one SNS topic. ${retag}`,
        ]
      : [`Queue "${name}" already has the role "${itsRole}" for group "${itsGroup}".`, `Choose another name. ${retag}`];
  return [{ severity: 'error', code: 'SOURCE_TAKEN', problem, fix }];
}

export function redrivesElsewhere({ queue, deadLetters }: Topology, policy: RedrivePolicy): Finding {
  const problem = `Queue "${queue.name}" dead-letters to "${policy.target}", but this subscription uses "${deadLetters.name}".`;
  const fix = `Adopt it, with names: { deadLetters: '${policy.target}' }.`;
  return { severity: 'error', code: 'TOPOLOGY_DIFFERS', problem, fix };
}
