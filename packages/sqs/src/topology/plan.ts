import { type BrokerPlan, RedeliverError, type Resource, type Route } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';
import {
  MAX_ATTRIBUTES,
  MAX_BYTES,
  MAX_HIDDEN_WAIT_MS,
  MAX_LAMBDA_SECONDS,
  MAX_RECEIVE_COUNT,
  MAX_RETENTION_SECONDS,
  MAX_VISIBILITY_SECONDS,
} from '../protocol/limits.ts';
import { iamPolicy, permissionsOf } from './iam.ts';
import { isFifo, isUrl, nameOf, queuesOf } from './names.ts';
import { terraform } from './terraform.ts';

export function planOf(route: Route, native: boolean, partition: string): BrokerPlan {
  refuseUnsupported(route, native);
  const resources = resourcesOf(route, native);
  const fifo = isFifo(queuesOf(route).queue);
  const holdMs = MAX_VISIBILITY_SECONDS * 1000;
  const retentionMs = MAX_RETENTION_SECONDS * 1000;
  return {
    resources,
    permissions: permissionsOf(resources, native),
    retry: fifo
      ? { support: 'emulated', how: 'in memory, while the message stays invisible' }
      : { support: 'native', how: 'ChangeMessageVisibility, with the receive count as the attempt' },
    backoff: fifo
      ? { support: 'emulated', how: 'a timer, up to 12 h in all' }
      : { support: 'native', how: `visibility timeout in whole seconds${native ? '' : '; past 10 s, delayed copies'}` },
    deadLetters: {
      support: 'native',
      how: native ? 'RedrivePolicy' : 'a copy with the failure, with RedrivePolicy as the backstop',
    },
    ordering: {
      support: 'native',
      how: 'a FIFO queue, with the key as MessageGroupId',
      blocks: 'its own key, and every key of its consumer once 1,000 messages wait behind their keys',
    },
    crashIsolation: native
      ? { support: 'none', how: 'RedrivePolicy moves the poison message, and those in flight with it' }
      : { support: 'emulated', how: 'the receive count, and crash markers in a FIFO queue' },
    latenessMs: 1250,
    approximateCounts: true,
    limits: {
      waitMs: native || fifo ? MAX_HIDDEN_WAIT_MS : retentionMs,
      holdMs,
      retentionMs,
      messageBytes: MAX_BYTES,
      headers: MAX_ATTRIBUTES,
    },
    notes: notesOn(route, native),
    formats: {
      terraform: () => terraform(resources, route.group),
      iam: () => iamPolicy(route, resources, native, partition),
    },
  };
}

export function maxReceiveCountOf(route: Route, native: boolean): number {
  if (native) return route.attempts;
  // A FIFO message is also received with those ahead of it, and again after every stop, all without running.
  return isFifo(queuesOf(route).queue) ? MAX_RECEIVE_COUNT : Math.min(route.deliveryLimit, MAX_RECEIVE_COUNT);
}

/** The settings are SQS's own attributes, but for the two that make up `RedrivePolicy`. */
export function resourcesOf(route: Route, native: boolean): Resource[] {
  const { queue, deadLetters, records } = queuesOf(route);
  const fifo = { FifoQueue: true, DeduplicationScope: 'messageGroup', FifoThroughputLimit: 'perMessageGroupId' };
  const size = { MaximumMessageSize: MAX_BYTES };
  const shared = { MessageRetentionPeriod: MAX_RETENTION_SECONDS, ...size, ...(isFifo(queue) && fifo) };
  // Consumers set their own with each receive. Lambda refuses a queue whose own is shorter than the function's timeout.
  const visibility = { VisibilityTimeout: MAX_LAMBDA_SECONDS };
  const redrive = { deadLetterQueue: nameOf(deadLetters), maxReceiveCount: maxReceiveCountOf(route, native) };
  const resource = (role: Resource['role'], name: string, adopted: boolean, settings: Resource['settings']) => ({
    kind: 'queue',
    name: nameOf(name),
    role,
    adopted,
    settings,
  });
  return [
    resource('dead-letters', deadLetters, route.names.deadLetters !== undefined, shared),
    resource('queue', queue, route.names.queue !== undefined || isUrl(queue), { ...shared, ...visibility, ...redrive }),
    ...(native ? [] : [resource('marks', records, false, { FifoQueue: true, ...size })]),
  ];
}

export function orderingMismatch(queue: string): { problem: string; fix: string } {
  if (!isFifo(queue)) {
    const problem = `Queue "${nameOf(queue)}" is a standard queue, which keeps no order.`;
    return { problem, fix: `For ordering: 'key', use a FIFO queue, such as "${nameOf(queue)}.fifo".` };
  }
  const problem = `Queue "${nameOf(queue)}" is a FIFO queue, where a waiting retry always blocks its key.`;
  return { problem, fix: `Set ordering: 'key', or use a standard queue.` };
}

function refuseUnsupported(route: Route, native: boolean): void {
  const { queue, deadLetters } = queuesOf(route);
  const refuse = (message: string): never => {
    throw new RedeliverError('UNSUPPORTED', message);
  };
  if (!/^[\p{L}\p{N} _.:/=+@-]{1,256}$/u.test(route.group)) {
    invalid('On SQS the group', 'up to 256 letters, digits, spaces and _.:/=+@-', route.group, 'INVALID_NAME');
  }
  // Tools that look at dead letters give no ordering. For a consumer, `inspect` asks for it.
  if (route.ordering !== undefined && (route.ordering === 'key') !== isFifo(queue)) {
    const { problem, fix } = orderingMismatch(queue);
    refuse(`${problem} ${fix}`);
  }
  if (isFifo(queue) !== isFifo(deadLetters) || nameOf(queue) === nameOf(deadLetters)) {
    const expected = `another queue of the same type as "${nameOf(queue)}": both end in ".fifo", or neither`;
    invalid('names.deadLetters', expected, deadLetters, 'INVALID_NAME');
  }
  if (route.names.retry !== undefined) refuse('On SQS a retry waits in the queue itself. Remove "names.retry".');
  if (native && route.attempts > MAX_RECEIVE_COUNT) {
    refuse(
      `SQS counts at most ${MAX_RECEIVE_COUNT} receives, but the policy has ${route.attempts} attempts. Lower them, or leave mode: 'native'.`,
    );
  }
}

function notesOn(route: Route, native: boolean): string[] {
  const { names } = route;
  const notes = ['An SQS queue serves one group. For several, give each a queue that subscribes to one SNS topic.'];
  if (route.startFrom === 'latest')
    notes.push('The queue is the position of the group, so startFrom skips nothing in it.');
  if (names.queue !== undefined && nameOf(names.queue) !== route.source) {
    notes.push(
      `Whatever feeds "${nameOf(names.queue)}" is yours to set up: publish() sends to a queue named "${route.source}".`,
    );
  }
  if (names.deadLetters !== undefined && names.queue === undefined) {
    notes.push('If the queue exists and Redeliver did not create it, provision leaves it as it is.');
  }
  if (!native)
    return [
      ...notes,
      'Without the records queue (-marks.fifo), only RedrivePolicy stops a message that kills the process.',
    ];
  return [
    ...notes,
    'In native mode a dead letter does not say why it failed: its reason is "broker".',
    'In native mode SQS dead-letters only by count, so another consumer may run a non-retryable message again.',
    'In native mode a waiting retry is in flight, and at about 120,000 of those SQS delivers nothing more. An error event says so.',
    'In native mode a crash or a lost lease spends an attempt, also of healthy messages, and stop() runs what was read ahead.',
  ];
}
