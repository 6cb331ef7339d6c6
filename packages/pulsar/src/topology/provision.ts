import type { Route } from '@redeliver/core/driver';
import { missingAdopted, refuseErrors } from '@redeliver/core/internal';
import type { Connection } from '../connection.ts';
import { usesNacks } from '../consume/nacks.ts';
import { takenByAnother } from './inspect.ts';
import { topicsOf } from './names.ts';

export async function provision(connection: Connection, route: Route, signal: AbortSignal): Promise<void> {
  const { admin, settings } = connection;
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

  const ours = usesNacks(settings, route) ? [retry, deadLetters] : [retry, deadLetters, marks];
  await Promise.all([
    admin.ensure(source, route.startFrom, signal),
    ...ours.map((place) => admin.ensure(place, 'earliest', signal)),
  ]);
}
