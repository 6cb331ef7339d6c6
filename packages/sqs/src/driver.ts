import { type Broker, createBroker, type Driver, type Route } from '@redeliver/core/driver';
import { hasCode, invalid, refuseExtra, serverAt } from '@redeliver/core/internal';
import { Connection } from './connection.ts';
import { crashMarkersIn } from './consume/crash-markers.ts';
import { receiverOf } from './consume/receiver.ts';
import { openCursor } from './dead-letters/cursor.ts';
import { lock } from './dead-letters/lock.ts';
import { repliesIn } from './dead-letters/replies.ts';
import { unlessMissingOrDenied } from './errors.ts';
import { type Settings, type SqsOptions, settingsOf } from './options.ts';
import { depthOf, maxBytesOf, retentionMsOf } from './protocol/attributes.ts';
import { LAG_MS } from './protocol/limits.ts';
import { SqsQueue } from './protocol/queue.ts';
import { Records } from './protocol/records.ts';
import { entryOf, sendAll } from './sender.ts';
import { isInOtherAccount, siblingUrl } from './topology/accounts.ts';
import { partitionOf } from './topology/iam.ts';
import { inspect } from './topology/inspect.ts';
import { isFifo, isUrl, queueAt, queuesOf } from './topology/names.ts';
import { planOf } from './topology/plan.ts';
import { provision } from './topology/provision.ts';
import type { Topology } from './topology/topology.ts';
import { FIFO_RULES, STANDARD_RULES } from './wire.ts';

export interface SqsDriver extends Driver {
  topologyOf(route: Route): Topology;
  /** None if their queue is missing, or denied to this role. */
  recordsOf(route: Route, signal: AbortSignal): Promise<Records | undefined>;
}

const drivers = new WeakMap<Broker, SqsDriver>();

/** Amazon SQS, from a URL such as `sqs://eu-west-1`, from options, or from the AWS SDK's own environment. */
export function sqs(options: string | SqsOptions = {}, ...extra: never[]): Broker {
  refuseExtra('sqs()', extra, 'Pass one object, such as { url, mode }.');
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
  const server = serverOf(settings.config);
  // An emulator's counts are exact, so nothing need wait a minute for them.
  const local = ['127.0.0.1', 'localhost'].includes(server?.host ?? '');
  const queues = new Map<string, SqsQueue>();

  function cached(key: string, make: () => SqsQueue): SqsQueue {
    const queue = queues.get(key) ?? make();
    queues.set(key, queue);
    return queue;
  }
  const queueNamed = (nameOrUrl: string): SqsQueue => cached(nameOrUrl, () => new SqsQueue(connection, nameOrUrl));

  function topologyOf(route: Route): Topology {
    const { queue: source, deadLetters, records } = queuesOf(route);
    const sibling = (name: string, adopted: boolean): SqsQueue => {
      if (!isUrl(source) || isUrl(name)) return queueNamed(name);
      const locate = (signal: AbortSignal): Promise<string> =>
        siblingUrl(connection, source, { name, adopted }, signal);
      return cached(`${source} ${name}`, () => new SqsQueue(connection, name, locate));
    };
    return {
      route,
      native,
      queue: queueNamed(source),
      deadLetters: sibling(deadLetters, route.names.deadLetters !== undefined),
      records: native ? undefined : sibling(records, false),
    };
  }

  async function recordsOf(route: Route, signal: AbortSignal): Promise<Records | undefined> {
    const { records: queue } = topologyOf(route);
    return queue && (await queue.url(signal).catch(unlessMissingOrDenied)) ? new Records(queue) : undefined;
  }

  return {
    topologyOf,
    recordsOf,
    name: 'sqs',
    secrets: settings.secrets,
    server,
    plan: (route) => ({ ...planOf(route, native, partitionOf(settings)), ...(!local && { countLagMs: LAG_MS }) }),
    provision: async (route, signal) =>
      provision(topologyOf(route), await isInOtherAccount(connection, queuesOf(route).queue, signal), signal),
    inspect: (route, signal) => inspect(topologyOf(route), signal),

    async count(route, signal) {
      const { queue, deadLetters } = topologyOf(route);
      const [live, dead] = await Promise.all([queue.attributes(signal), deadLetters.attributes(signal)]);
      const { visible, hidden } = depthOf(live);
      return { backlog: visible, waiting: hidden, deadLetters: depthOf(dead).total };
    },

    rules: (to) => (isFifo(queueAt(to)) ? FIFO_RULES : STANDARD_RULES),

    async send(to, messages, signal) {
      const queue = to.kind === 'dead-letters' ? topologyOf(to.route).deadLetters : queueNamed(queueAt(to));
      const entries = messages.map((message) => entryOf(message, queue, to.kind === 'source'));
      const results = await sendAll(queue, entries, signal);
      // A native consumer's role may not send. Core then holds a message that is not yet due in memory.
      return results.map((result, index) =>
        native && messages[index]?.waitMs && 'cause' in result && hasCode(result.cause, 'ACCESS_DENIED')
          ? { status: 'refused', cause: result.cause }
          : result,
      );
    },

    async open(route, options, host, signal) {
      const { queue } = topologyOf(route);
      await queue.url(signal);
      const [attributes = {}, records] = await Promise.all([
        queue.attributes(signal).catch(unlessMissingOrDenied),
        recordsOf(route, signal),
      ]);
      const marks = records && crashMarkersIn(records);
      return receiverOf({ route, queue, settings, marks, maxBytes: maxBytesOf(attributes) }, options, host);
    },

    openDeadLetters: (route, purpose, signal) => openCursor(topologyOf(route), purpose, signal),
    lock: async (route, signal) => lock(await recordsOf(route, signal), topologyOf(route).deadLetters, signal),
    replies: repliesIn(recordsOf),

    async expiry(route, signal) {
      const attributes = await topologyOf(route).deadLetters.attributes(signal);
      const retentionMs = retentionMsOf(attributes);
      if (retentionMs === Number.POSITIVE_INFINITY) return undefined;
      return {
        retentionMs,
        // A letter that the count does not show yet has only just arrived.
        oldestStoredAt: depthOf(attributes).total === 0 ? Date.now() - LAG_MS : undefined,
        notRenewable: native ? `In mode: 'native' a consumer sends nothing.` : undefined,
      };
    },

    close: async () => connection.close(),
  };
}
