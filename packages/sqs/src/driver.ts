import { type Broker, createBroker, type Driver, type Route } from '@redeliver/core/driver';
import { invalid, serverAt } from '@redeliver/core/internal';
import { Connection } from './connection.ts';
import { crashMarkersIn } from './consume/crash-markers.ts';
import { receiverOf } from './consume/receiver.ts';
import { openCursor } from './dead-letters/cursor.ts';
import { unlessOutOfReach } from './errors.ts';
import { type Settings, type SqsOptions, settingsOf } from './options.ts';
import { depthOf } from './protocol/attributes.ts';
import { SqsQueue } from './protocol/queue.ts';
import { SideQueue } from './protocol/side-queue.ts';
import { entryOf, sendAll } from './sender.ts';
import { inspect } from './topology/inspect.ts';
import { isFifo, queueAt, queuesOf } from './topology/names.ts';
import { planOf } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import type { Topology } from './topology/topology.ts';
import { FIFO_RULES, STANDARD_RULES } from './wire.ts';

export interface SqsDriver extends Driver {
  topologyOf(route: Route): Topology;
  /** None if their queue is missing, or out of this role's reach. */
  sideQueueOf(route: Route, signal: AbortSignal): Promise<SideQueue | undefined>;
}

const drivers = new WeakMap<Broker, SqsDriver>();

/** Amazon SQS, from a URL such as `sqs://eu-west-1`, from options, or from the AWS SDK's own environment. */
export function sqs(options: string | SqsOptions = {}): Broker {
  const driver = driverOf(settingsOf(options));
  const broker = createBroker(driver);
  drivers.set(broker, driver);
  return broker;
}
sqs.schemes = ['sqs'];

export function sqsDriverOf(broker: Broker): SqsDriver {
  return drivers.get(broker) ?? invalid('The broker', 'what sqs() returns', broker?.name ?? typeof broker);
}

function serverOf({ endpoint, region }: Settings['config']): Driver['server'] {
  if (endpoint !== undefined) return typeof endpoint === 'string' ? serverAt(endpoint) : undefined;
  if (typeof region !== 'string') return undefined;
  return { host: `sqs.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`, port: 443 };
}

function driverOf(settings: Settings): SqsDriver {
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

  async function sideQueueOf(route: Route, signal: AbortSignal): Promise<SideQueue | undefined> {
    const { marks } = topologyOf(route);
    return marks && (await marks.url(signal).catch(unlessOutOfReach)) ? new SideQueue(marks) : undefined;
  }

  return {
    topologyOf,
    sideQueueOf,
    name: 'sqs',
    secrets: settings.secrets,
    server: serverOf(settings.config),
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
      const { queue } = topologyOf(route);
      const [, notes] = await Promise.all([queue.url(signal), sideQueueOf(route, signal)]);
      return receiverOf({ route, queue, settings, marks: notes && crashMarkersIn(notes) }, options);
    },

    openDeadLetters: (route, purpose, signal) => openCursor(topologyOf(route), purpose, signal),
    close: async () => connection.close(),
  };
}
