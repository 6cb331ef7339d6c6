import type { Driver } from '@redeliver/core/driver';
import { serverAt } from '@redeliver/core/internal';
import { Connection } from './connection.ts';
import { openReceiver } from './consume/receiver.ts';
import { openDeadLetters } from './dead-letters/cursor.ts';
import { expiry } from './dead-letters/expiry.ts';
import { lock } from './dead-letters/lock.ts';
import { replies } from './dead-letters/replies.ts';
import { openRetries } from './dead-letters/retry-cursor.ts';
import type { Settings } from './options.ts';
import { send } from './sender.ts';
import { count, countConsumers } from './topology/count.ts';
import { inspect } from './topology/inspect.ts';
import { fullName } from './topology/names.ts';
import { plan } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import { COPY_RULES, SOURCE_RULES } from './wire.ts';

export function pulsarDriver(settings: Settings): Driver {
  const connection = new Connection(settings);
  return {
    name: 'pulsar',
    secrets: [settings.token, settings.basic?.password].filter((secret) => secret !== undefined),
    server: serverAt(settings.hosts.join()),
    plan: (route) => plan(settings, route),
    provision: (route, signal) => provision(connection, route, signal),
    inspect: (route, signal) => inspect(connection, route, signal),
    count: (route, signal) => count(connection.admin, route, signal),
    rules(to) {
      if (to.kind !== 'source') return COPY_RULES;
      fullName(to.source);
      return SOURCE_RULES;
    },
    send: (to, messages, signal) => send(connection, to, messages, signal),
    open: (route, options, host, signal) => openReceiver(connection, route, options, host, signal),
    openDeadLetters: (route, purpose, signal) => openDeadLetters(connection, route, purpose, signal),
    openRetries: (route, purpose, signal) => openRetries(connection, route, purpose, signal),
    lock: (route, signal) => lock(connection, route, signal),
    replies: replies(connection),
    consumers: (route, signal) => countConsumers(connection.admin, route, signal),
    expiry: (route, signal) => expiry(connection.admin, route, signal),
    close: (signal) => connection.close(signal),
  };
}
