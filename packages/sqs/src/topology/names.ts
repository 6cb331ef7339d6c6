import { createHash } from 'node:crypto';
import type { Destination, Route } from '@redeliver/core/driver';
import { invalid } from '@redeliver/core/internal';

// These names and tags are a stored format.

export const GROUP_TAG = 'redeliver:group';
export const ROLE_TAG = 'redeliver:role';

const LONGEST_NAME = 80;
const FIFO = '.fifo';

/** Each is a queue's name or, where the user gave that, its URL. */
export interface Queues {
  readonly queue: string;
  readonly deadLetters: string;
  /** Holds the group's shared records. Its name and role say `marks`, after the crash markers among them. */
  readonly records: string;
}

export function queuesOf(route: Route): Queues {
  const queue = checked(route.names.queue ?? route.source);
  const fifo = isFifo(queue);
  const stem = fifo ? nameOf(queue).slice(0, -FIFO.length) : nameOf(queue);
  const { deadLetters = derived(stem, fifo ? `-dlq${FIFO}` : '-dlq') } = route.names;
  return { queue, deadLetters: checked(deadLetters), records: derived(stem, `${fifo ? '-fifo' : ''}-marks${FIFO}`) };
}

/** The source, or the queue that a route reads. Its dead-letter queue is of the same type. */
export function queueAt(to: Destination): string {
  return to.kind === 'source' ? checked(to.source) : queuesOf(to.route).queue;
}

export const isFifo = (queue: string): boolean => queue.endsWith(FIFO);
export const isUrl = (queue: string): boolean => /^https?:\/\//.test(queue);

/** From a URL. */
export const accountOf = (url: string): string | undefined => new URL(url).pathname.split('/').at(-2);

/** From a name, a URL or an ARN. */
export function nameOf(queue: string): string {
  return queue.slice(Math.max(queue.lastIndexOf('/'), queue.lastIndexOf(':')) + 1);
}

function checked(queue: string): string {
  const name = isUrl(queue) && URL.canParse(queue) ? nameOf(queue) : queue;
  if (/^[\w-]+(\.fifo)?$/.test(name) && name.length <= LONGEST_NAME) return queue;
  const expected = `a queue URL, or up to ${LONGEST_NAME} letters, digits, "-" and "_" that may end in "${FIFO}"`;
  return invalid('An SQS queue name', expected, queue, 'INVALID_NAME');
}

function derived(stem: string, suffix: string): string {
  if (stem.length + suffix.length <= LONGEST_NAME) return stem + suffix;
  const tail = `-${createHash('sha256').update(stem).digest('hex').slice(0, 12)}${suffix}`;
  return stem.slice(0, LONGEST_NAME - tail.length) + tail;
}
