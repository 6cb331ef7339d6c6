import type { Attributes } from '@opentelemetry/api';

export const SCOPE = '@redeliver/otel';

/** The conventions' name for a broker, where it is not the driver's. */
const SYSTEMS: Readonly<Record<string, string>> = { sqs: 'aws_sqs' };

export function destination(broker: string, { source, group }: { source: string; group?: string }): Attributes {
  return {
    'messaging.system': SYSTEMS[broker] ?? broker,
    'messaging.destination.name': source,
    ...(group !== undefined && { 'messaging.consumer.group.name': group }),
  };
}

export function operation(name: string, type: 'send' | 'process' | 'settle'): Attributes {
  return { 'messaging.operation.name': name, 'messaging.operation.type': type };
}
