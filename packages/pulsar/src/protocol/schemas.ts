import { hasCode } from '@redeliver/core/internal';
import type { SchemaInfo, SchemaType } from 'pulsar-client';
import type { Admin, TopicSchema } from './admin.ts';

/** The types that pulsar-client can declare to a broker, by the admin API's names for them. */
const CLIENT_TYPES: Readonly<Record<string, SchemaType | undefined>> = {
  STRING: 'String',
  JSON: 'Json',
  AVRO: 'Avro',
  PROTOBUF: 'Protobuf',
};

/** `undefined` if the client cannot declare this schema. */
export function forClient({ type, data, properties }: TopicSchema): SchemaInfo | undefined {
  const schemaType = CLIENT_TYPES[type];
  return schemaType && { schemaType, schema: data, properties };
}

/** A topic's latest schema. `undefined` if it has none, or if we have no address or no right to ask. */
export async function knownSchema(admin: Admin, topic: string, signal: AbortSignal): Promise<TopicSchema | undefined> {
  if (!admin.configured) return undefined;
  return admin.schema(topic, signal).catch((error) => {
    if (hasCode(error, 'ACCESS_DENIED')) return undefined;
    throw error;
  });
}
