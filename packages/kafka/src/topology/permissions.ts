import type { BrokerPlan, Resource, Route } from '@redeliver/core/driver';
import type { Topics } from './names.ts';

type Planned = Pick<Resource, 'name' | 'role' | 'adopted'>;

/** The ACLs. Kafka grants Describe along with Read, Write, Delete and Alter. */
export function permissionsFor(route: Route, topics: Topics, own: readonly Planned[]): BrokerPlan['permissions'] {
  const { source, deadLetters, removals, positions } = topics;
  const on = (names: readonly string[]): string => `on topic${names.length > 1 ? 's' : ''} "${names.join('", "')}"`;
  const namesOf = (which: (topic: Planned) => boolean): string[] => own.filter(which).map(({ name }) => name);
  const adopted = namesOf((topic) => topic.adopted);
  const group = `Read on group "${route.group}"`;
  return {
    consume: [
      group,
      `Read and DescribeConfigs ${on([source])}`,
      `Read, Write and DescribeConfigs ${on(namesOf(({ role }) => role === 'retry'))}, and on the tiers of earlier policies`,
      `Read, Write and DescribeConfigs ${on([deadLetters, removals, positions])}`,
      `To free the space of removed dead letters: Delete ${on(adopted.includes(deadLetters) ? [removals] : [deadLetters, removals])}`,
    ],
    provision: [
      group,
      `Read and DescribeConfigs ${on([source])}, and Create if it is missing`,
      `Create, Alter, DescribeConfigs and AlterConfigs ${on(namesOf((topic) => !topic.adopted))}`,
      `Read and Write ${on([positions])}`,
      ...(adopted.length > 0 ? [`Describe and DescribeConfigs ${on(adopted)}`] : []),
    ],
  };
}
