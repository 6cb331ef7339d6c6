import type { Attributes } from '@opentelemetry/api';
import type { Broker } from '@redeliver/core';
import type { Route } from '@redeliver/core/driver';
import { runtimeOf } from '@redeliver/core/internal';

export const SCOPE = '@redeliver/otel';

/** The conventions' name for a broker, where it is not the driver's. */
const SYSTEMS: Readonly<Record<string, string>> = { sqs: 'aws_sqs' };

/** The attributes of a source, or of a group's subscription to one, for spans and metrics. */
export function destination(broker: Broker, { source, group }: { source: string; group?: string }): Attributes {
  const { name, server } = runtimeOf(broker).driver;
  return {
    'messaging.system': SYSTEMS[name] ?? name,
    'messaging.destination.name': source,
    ...(group !== undefined && { 'messaging.consumer.group.name': group }),
    ...(server && { 'server.address': server.host }),
    ...(server?.port !== undefined && { 'server.port': server.port }),
    ...(server?.namespace !== undefined && { [`messaging.${name}.namespace`]: server.namespace }),
  };
}

const queues = new WeakMap<Route, string | undefined>();

function queueOf(broker: Broker, route: Route): string | undefined {
  if (!queues.has(route)) {
    const { resources } = runtimeOf(broker).driver.plan(route);
    queues.set(route, resources.find(({ role }) => role === 'queue')?.name);
  }
  return queues.get(route);
}

/**
 * On RabbitMQ the conventions name a destination `exchange:routing key`, and add `:queue` for a consumer. Only spans get
 * that, since routing keys may be without number, and each value of a metric's attribute is a time series.
 */
export function spanDestination(
  broker: Broker,
  to: Route | { readonly source: string },
  messages: readonly { readonly subject?: string | undefined }[],
): Attributes {
  if (broker.name !== 'rabbitmq') return {};
  const subject = messages[0]?.subject;
  const key = messages.every((message) => message.subject === subject) ? subject : undefined;
  const queue = 'group' in to ? queueOf(broker, to) : undefined;
  return {
    'messaging.destination.name': [to.source, key, queue === key ? undefined : queue].filter(Boolean).join(':'),
    ...(key && { 'messaging.rabbitmq.destination.routing_key': key }),
  };
}

export function operation(name: string, type: 'send' | 'process' | 'settle'): Attributes {
  return { 'messaging.operation.name': name, 'messaging.operation.type': type };
}
