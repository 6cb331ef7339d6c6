// A whole driver, for the broker in postbox.ts. It translates, and core does the rest.
import {
  abortable,
  allEnd,
  type Broker,
  type BrokerPlan,
  createBroker,
  type Delivery,
  DONE,
  type Driver,
  LOST,
  missing,
  notProvisioned,
  RedeliverError,
  type Route,
  resultOf,
  type StoredLetter,
  sleep,
  systemClock,
  tooLarge,
  unreachable,
  type Wire,
} from '@redeliver/core/driver';
import { Client, ConnectionLost, type Item, Queue, type Reader, Server } from './postbox.ts';

type Stored = Delivery & StoredLetter & { readonly item: Item<Wire> };
const ROLES = ['retry', 'queue', 'dead-letters'] as const;
const POLL_MS = 20;

export const nameOf = ({ source, group }: Pick<Route, 'source' | 'group'>, role: (typeof ROLES)[number]): string =>
  `${source}/${group}/${role}`;

export function queueOf(server: Server<Wire>, ...where: Parameters<typeof nameOf>): Queue<Wire> {
  const queue = server.queues.get(nameOf(...where));
  if (!queue) throw notProvisioned(`Queue "${nameOf(...where)}"`);
  return queue;
}

/** A handler may damage the body that it is given, so it gets a copy. */
function toStored(item: Item<Wire>): Stored {
  const { message, deliveries: count, storedAt } = item;
  return { ...message, body: message.body && Buffer.from(message.body), count, storedAt, raw: undefined, item };
}

function plan(route: Route): BrokerPlan {
  if (Object.values(route.names).some(Boolean)) {
    throw new RedeliverError('UNSUPPORTED', 'Postbox adopts no queues. Leave out "names".');
  }
  const none = Number.POSITIVE_INFINITY;
  return {
    resources: ROLES.map((role) => ({ kind: 'queue', name: nameOf(route, role), role, adopted: false, settings: {} })),
    permissions: { consume: [], provision: [] },
    retry: { support: 'emulated', how: 'a copy in the retry queue' },
    backoff: { support: 'native', how: 'a delayed put' },
    deadLetters: { support: 'emulated', how: 'a copy in the dead-letter queue' },
    ordering: { support: 'emulated', how: 'only the first reader reads', blocks: 'its own key' },
    crashIsolation: { support: 'emulated', how: 'the delivery count, and counters' },
    latenessMs: 2 * POLL_MS,
    limits: { waitMs: none, holdMs: none, retentionMs: none, messageBytes: 256 * 1024, headers: none },
    notes: ['A group gets only what is published after it is provisioned.'],
  };
}

/** What users call. */
export const postbox = (client = new Client<Wire>(new Server())): Broker => createBroker(driverOf(client));

export function driverOf(client: Client<Wire>): Driver {
  const ask = <T>(request: (server: Server<Wire>) => T): Promise<T> =>
    client.call(request).catch((cause) => {
      throw cause instanceof ConnectionLost ? unreachable('Postbox', cause) : cause;
    });
  const call = <T>(signal: AbortSignal, request: (server: Server<Wire>) => T) => abortable(ask(request), signal);

  const open: Driver['open'] = async (route, { sweep }, host, signal) => {
    const reader: Reader = { dropped: (cause) => host.broken(unreachable('Postbox', cause)) };
    const [retries, queue] = await call(signal, (server) => {
      const queues = [queueOf(server, route, 'retry'), queueOf(server, route, 'queue')] as const;
      signal.throwIfAborted();
      queues[1].readers.add(reader);
      client.readers.add(reader);
      return queues;
    });
    function take(max: number): Stored[] {
      const [first] = queue.readers;
      if (route.ordering === 'key' ? first !== reader : !queue.readers.has(reader)) return [];
      const due = retries.take(reader, max, sweep ? Number.POSITIVE_INFINITY : undefined);
      return [...due, ...queue.take(reader, max - due.length)].map(toStored);
    }
    const remove = ({ item }: Stored) =>
      item.holder === reader && (retries.items.delete(item) || queue.items.delete(item));
    const batching = { size: 100, concurrent: 1 };
    return {
      limits: { receive: batching, settle: batching, readAhead: 100, holdMs: 0, giveBack: 'close', native: false },
      async receive(max, signal) {
        // Not abortable: what was in an answer that nobody waits for would be stranded.
        const deliveries = await ask(() => take(max));
        if (deliveries.length === 0) await sleep(systemClock, POLL_MS, signal);
        return deliveries;
      },
      ack: (deliveries: Stored[], signal) => call(signal, () => deliveries.map((each) => (remove(each) ? DONE : LOST))),
      marks: {
        add: (_, fingerprint, signal) =>
          call(signal, () => {
            const earlier = queue.counters.get(fingerprint) ?? 0;
            queue.counters.set(fingerprint, earlier + 1);
            return earlier;
          }),
        clear: (_, fingerprint, signal) => call(signal, () => void queue.counters.delete(fingerprint)),
      },
      close: async () => client.leave(reader),
    };
  };

  const openDeadLetters: Driver['openDeadLetters'] = async (route, _purpose, signal) => {
    const { items } = await call(signal, (server) => queueOf(server, route, 'dead-letters'));
    const unread = [...items];
    return {
      next: async (max) => unread.splice(0, max).map(toStored),
      remove: (letters: Stored[], signal) =>
        call(signal, () => {
          for (const { item } of letters) items.delete(item);
          return allEnd(letters, DONE);
        }),
      keep: async () => {},
      partial: undefined,
      close: async () => {},
    };
  };

  // Nothing else joins a dead-letter queue's readers, and a reader leaves with its connection. That makes a lock.
  const lock: Driver['lock'] = (route, signal) =>
    call(signal, (server) => {
      const { readers } = queueOf(server, route, 'dead-letters');
      if (readers.size > 0) return undefined;
      const holder = { dropped() {} };
      for (const set of [readers, client.readers]) set.add(holder);
      return { renew: (signal) => call(signal, () => readers.has(holder)), release: async () => client.leave(holder) };
    });

  // A queue that lasts as long as the operation. Its lock allows only one at a time.
  const repliesOf = (route: Route): string => `${nameOf(route, 'queue')}/replies`;
  const replies: Driver['replies'] = {
    open: (route, signal) =>
      call(signal, ({ queues }) => {
        const box = new Queue<Wire>();
        queues.set(repliesOf(route), box);
        return {
          address: '',
          read: (signal) => call(signal, () => [...box.items].map(({ message }) => String(message.id))),
          close: (signal) => call(signal, () => void queues.delete(repliesOf(route))),
        };
      }),
    send: (route, _address, id, signal) =>
      call(signal, ({ queues }) => queues.get(repliesOf(route))?.put({ id, body: null, headers: {} })),
  };

  return {
    name: 'postbox',
    secrets: [],
    plan,
    open,
    openDeadLetters,
    lock,
    replies,
    provision: (route, signal) =>
      call(signal, (server) => {
        const { queues, topics } = server;
        for (const name of ROLES.map((role) => nameOf(route, role))) queues.set(name, queues.get(name) ?? new Queue());
        topics.set(route.source, new Set(topics.get(route.source)).add(queueOf(server, route, 'queue')));
      }),
    inspect: (route, signal) =>
      call(signal, ({ queues }) =>
        ROLES.map((role) => nameOf(route, role)).flatMap((name) =>
          queues.has(name) ? [] : missing(`Queue "${name}"`),
        ),
      ),
    count: (route, signal) =>
      call(signal, (server) => ({
        backlog: queueOf(server, route, 'queue').items.size,
        waiting: queueOf(server, route, 'retry').items.size,
        deadLetters: queueOf(server, route, 'dead-letters').items.size,
      })),
    // Postbox stores anything. Whatever a broker says here that it cannot, core carries in the envelope.
    rules: () => ({
      maxHeaders: Number.POSITIVE_INFINITY,
      holdsBody: () => true,
      holdsId: () => true,
      holdsProperty: () => true,
      key: (key) => key,
      subject: (subject) => subject,
      header: (_, value) => value,
    }),
    send: (to, messages, signal) =>
      call(signal, (server) => {
        const queues =
          to.kind === 'source'
            ? server.topics.get(to.source)
            : [queueOf(server, to.route, to.kind === 'inbox' ? 'retry' : to.kind)];
        if (!queues) throw notProvisioned('The topic');
        return messages.map(({ id, body, key, subject, headers, properties, envelope, waitMs }) => {
          if ((body?.length ?? 0) + (envelope?.length ?? 0) > server.maxBytes) return resultOf(tooLarge('Postbox'));
          for (const queue of queues) queue.put({ id, body, key, subject, headers, properties, envelope }, waitMs);
          return DONE;
        });
      }),
    close: async () => client.disconnect(),
  };
}
