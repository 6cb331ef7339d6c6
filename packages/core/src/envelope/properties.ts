import { textOf } from '../body.ts';
import type { Content, Headers } from '../contract/wire.ts';
import { checkKeys, invalid } from '../options.ts';

/** Native on RabbitMQ. On the other brokers they travel in the envelope. */
export interface Properties {
  readonly contentType?: string | undefined;
  readonly contentEncoding?: string | undefined;
  readonly correlationId?: string | undefined;
  readonly replyTo?: string | undefined;
}

const NAMES = ['contentType', 'contentEncoding', 'correlationId', 'replyTo'] as const;

/** They are AMQP's fields, and have its stored names on every broker. So a migration needs no translation. */
const PREFIX = 'rabbitmq.';

/** The property with a publisher's due time, in epoch milliseconds. It is always in the envelope. */
export const NOT_BEFORE = 'redeliver.notBefore';

export function toStoredProperties(properties: Properties): Headers {
  checkKeys('properties', properties, NAMES);
  const stored: Record<string, string> = {};
  for (const name of NAMES) {
    const value = properties[name];
    if (typeof value === 'string') stored[PREFIX + name] = value;
    else if (value !== undefined) invalid(`properties.${name}`, 'text', value, 'INVALID_MESSAGE');
  }
  return stored;
}

export function propertiesOf({ properties: stored }: Pick<Content, 'properties'>): Properties {
  const properties: Record<string, string> = {};
  for (const name of NAMES) {
    const value = stored?.[PREFIX + name];
    if (typeof value === 'string') properties[name] = value;
    else if (value instanceof Uint8Array) properties[name] = textOf(value);
  }
  return properties;
}
