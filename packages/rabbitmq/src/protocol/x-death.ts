import type { ForeignFailure, Headers, Route } from '@redeliver/core/driver';
import { queuesOf } from '../topology/names.ts';
import { isTable, toValue } from './field-table.ts';

/** One entry of `x-death`, which the broker writes as it dead-letters a message. */
export interface Death {
  readonly queue: string;
  readonly reason: string;
  readonly count: number;
  readonly at: number | undefined;
  /** Absent if the message was sent to its queue by name. */
  readonly subject: string | undefined;
}

const text = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined);

/** The latest first. Any producer can write this header, so nothing about its shape is assumed. */
export function deathsIn(fields: Headers): Death[] {
  const entries = toValue(fields['x-death'] ?? null);
  if (!Array.isArray(entries)) return [];
  return entries.filter(isTable).map(({ queue, reason, count, time, exchange, 'routing-keys': keys }) => ({
    queue: text(queue) ?? '',
    reason: text(reason) ?? 'unknown',
    count: Number.isSafeInteger(count) ? Number(count) : 1,
    at: typeof time === 'number' ? time * 1000 : undefined,
    subject: text(exchange) && Array.isArray(keys) ? text(keys[0]) : undefined,
  }));
}

/** The routing key that a message had before the broker or Spring AMQP moved it. */
export function firstSubject(fields: Headers): string | undefined {
  const deaths = deathsIn(fields);
  // An expiry is more likely a wait between attempts, under a routing key of its own.
  const death = deaths.find(({ reason }) => reason !== 'expired') ?? deaths[0];
  return text(fields['x-original-routingKey']) ?? death?.subject;
}

/** What the broker wrote as it dead-lettered a message. */
export function foreignFailure(fields: Headers, route: Route): ForeignFailure | undefined {
  const { main, inbox } = queuesOf(route);
  const deaths = deathsIn(fields);
  const ours = deaths.find(({ queue }) => queue === main || queue === inbox);
  const death = ours ?? deaths[0];
  if (!death) return undefined;
  // Only an adopted dead-letter queue can be shared. There, the queue that dead-lettered a message tells its group.
  const isShared = route.names.deadLetters !== undefined;
  return {
    group: ours ? route.group : isShared ? `queue ${death.queue}` : undefined,
    attempts: death.reason === 'rejected' ? death.count : undefined,
    error: { name: death.reason, message: `RabbitMQ dead-lettered it from the queue "${death.queue}".` },
  };
}
