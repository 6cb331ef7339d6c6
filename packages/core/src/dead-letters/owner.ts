import type { ForeignFailure } from '../contract/letters.ts';
import type { Binding } from '../topology/plan.ts';
import { subjectFilter } from '../topology/subject-filter.ts';
import type { FrameworkFailure } from './frameworks.ts';

/** Whose a dead letter is. `undefined` means that it does not say. */
export type Owner = 'ours' | 'other' | undefined;

const ownerIf = (isOurs: boolean): Owner => (isOurs ? 'ours' : 'other');

export function ownerByBroker({ source, group }: ForeignFailure, { route }: Binding): Owner {
  if (source === undefined && group === undefined) return undefined;
  return ownerIf((source ?? route.source) === route.source && (group ?? route.group) === route.group);
}

export function ownerByFramework(failure: FrameworkFailure, binding: Binding): Owner {
  const { source, queue, routingKey } = failure;
  const { route } = binding;
  // Some frameworks add the machine's name to the queue's.
  if (queue !== undefined) return ownerIf([queue, queue.split('@')[0]].some((name) => isOurQueue(name, binding)));
  if (routingKey === undefined) return ownerByBroker(failure, binding);
  if (isOurQueue(routingKey, binding)) return 'ours';
  if (source !== undefined && source !== route.source) return 'other';
  // Without a filter, only the broker knows which routing keys lead to our queue.
  const accepts = route.filter.length > 0 ? subjectFilter(route.filter) : binding.accepts;
  return accepts && ownerIf(accepts(routingKey));
}

function isOurQueue(name: string | undefined, { plan, route }: Binding): boolean {
  const queues = plan.resources.filter(({ kind, role }) => kind === 'queue' && role !== 'dead-letters');
  // A resource may be named by a URL.
  const named = queues.some((queue) => queue.name === name || queue.name.endsWith(`/${name}`));
  return named || (route.names.queue === undefined && name === route.group);
}
