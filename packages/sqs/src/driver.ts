import { type Broker, createBroker, type Driver, type Route } from '@redeliver/core/driver';
import { depthOf } from './attributes.ts';
import { Connection } from './connection.ts';
import { openCursor } from './dead-letters.ts';
import { unlessOutOfReach } from './errors.ts';
import { inspect } from './inspect.ts';
import { marksIn } from './marks.ts';
import { isFifo, queueAt, queuesOf } from './names.ts';
import { type Settings, type SqsOptions, settingsOf } from './options.ts';
import { planOf } from './plan.ts';
import { provision } from './provision.ts';
import { SqsQueue } from './queue.ts';
import { receiverOf } from './receiver.ts';
import { entryOf, sendAll } from './sender.ts';
import type { Topology } from './topology.ts';
import { FIFO_RULES, STANDARD_RULES } from './wire.ts';

/** Amazon SQS, from a URL such as `sqs://eu-west-1`, from options, or from the AWS SDK's own environment. */
export function sqs(options: string | SqsOptions = {}): Broker {
  return createBroker(driverOf(settingsOf(options)));
}

export function driverOf(settings: Settings): Driver {
  const { native } = settings;
  const connection = new Connection(settings);
  const queues = new Map<string, SqsQueue>();

  function queueNamed(nameOrUrl: string): SqsQueue {
    const queue = queues.get(nameOrUrl) ?? new SqsQueue(connection, nameOrUrl);
    queues.set(nameOrUrl, queue);
    return queue;
  }

  function topologyOf(route: Route): Topology {
    const names = queuesOf(route);
    const marks = native ? undefined : queueNamed(names.marks);
    return { route, native, queue: queueNamed(names.queue), deadLetters: queueNamed(names.deadLetters), marks };
  }

  return {
    name: 'sqs',
    secrets: settings.secrets,
    plan: (route) => planOf(route, native),
    provision: (route, signal) => provision(topologyOf(route), signal),
    inspect: (route, signal) => inspect(topologyOf(route), signal),

    async count(route, signal) {
      const { queue, deadLetters } = topologyOf(route);
      const [live, dead] = await Promise.all([queue.attributes(signal), deadLetters.attributes(signal)]);
      const { visible, hidden } = depthOf(live);
      return { backlog: visible, waiting: hidden, deadLetters: depthOf(dead).total };
    },

    rules: (to) => (isFifo(queueAt(to)) ? FIFO_RULES : STANDARD_RULES),

    async send(to, messages, signal) {
      const queue = queueNamed(queueAt(to));
      const entries = messages.map((message) => entryOf(message, queue, to.kind === 'source'));
      return sendAll(queue, entries, signal);
    },

    async open(route, options, _, signal) {
      const { queue, marks } = topologyOf(route);
      const [, hasMarks] = await Promise.all([queue.url(signal), marks?.url(signal).catch(unlessOutOfReach)]);
      return receiverOf({ route, queue, settings, marks: marks && hasMarks ? marksIn(marks) : undefined }, options);
    },

    openDeadLetters: (route, purpose, signal) => openCursor(topologyOf(route), purpose, signal),
    close: async () => connection.close(),
  };
}
