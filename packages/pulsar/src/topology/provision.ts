import type { Route } from '@redeliver/core/driver';
import { missingAdopted, refuseErrors } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import type { Admin, TopicSchema } from '../protocol/admin.ts';
import { forClient } from '../protocol/schemas.ts';
import { takenByAnother } from './inspect.ts';
import { topicsOf } from './names.ts';

export async function provision(connection: Connection, route: Route, signal: AbortSignal): Promise<void> {
  const { admin } = connection;
  const { source, retry, deadLetters, marks } = topicsOf(route);
  const [onRetry, onDeadLetters] = await Promise.all([
    admin.subscriptions(retry.topic, signal),
    admin.subscriptions(deadLetters.topic, signal),
  ]);
  refuseErrors([
    ...takenByAnother(retry, onRetry ?? []),
    ...(route.names.retry && !onRetry ? [missingAdopted(`Topic ${retry.topic}`)] : []),
    ...(route.names.deadLetters && !onDeadLetters ? [missingAdopted(`Topic ${deadLetters.topic}`)] : []),
  ]);

  await Promise.all([
    admin.ensure(source, route.startFrom, signal),
    ...[retry, deadLetters, marks].map((place) => admin.ensure(place, 'earliest', signal)),
  ]);

  const schema = await admin.schema(source.topic, signal);
  if (!schema) return;
  if (!route.names.retry) await shareSchema(admin, retry.topic, schema, signal);
  if (!route.names.deadLetters) await shareSchema(admin, deadLetters.topic, schema, signal);
}

/** A typed consumer cannot subscribe to a topic that is in use and has no schema. */
async function shareSchema(admin: Admin, topic: string, schema: TopicSchema, signal: AbortSignal): Promise<void> {
  if (await admin.schema(topic, signal)) return;
  // Where schemas are enforced, one that the client cannot declare would shut out our own producers.
  if (!forClient(schema) && (await admin.policy(topic, 'schemaValidationEnforced', signal))) return;
  await admin.addSchema(topic, schema, signal);
}
