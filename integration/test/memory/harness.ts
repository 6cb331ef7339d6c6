import { setTimeout as delay } from 'node:timers/promises';
import type { BareMessage, Faults, Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { createBroker, type Driver, type Outgoing, systemClock, unreachable, type Wire } from '@redeliver/core/driver';
import { type MemoryBroker, type MemoryOptions, memory } from '@redeliver/memory';
import { expect } from 'vitest';

const MESSAGE_BYTES = 256 * 1024;

/** A network client gives up on a silent connection by itself. */
const SILENCE_MS = 4000;

const AWKWARD = {
  body: Buffer.from('awkward'),
  key: Buffer.of(0xff, 0x00),
  subject: 'orders.created',
  headers: { binary: Buffer.of(0xfe, 0x00), none: null, repeated: ['a', 'b'], nested: { count: 1, yes: true } },
  properties: { 'memory.eventTime': 1_234_567_890_123 },
};

/** What a proxy does to a network, done to one connection's calls. */
function faultsOf({ faults }: MemoryBroker): Faults {
  const held = new Set<(cut: boolean) => void>();
  async function hold(): Promise<void> {
    const ended = new Promise<boolean>((end) => held.add(end));
    if (await Promise.race([ended, delay(SILENCE_MS, true, { ref: false })])) throw unreachable('the memory broker');
  }
  let stalled: 'everything' | 'answers' | undefined;
  let connections = 0;
  function endStall(cut: boolean): void {
    stalled = undefined;
    for (const end of held) end(cut);
    held.clear();
  }
  faults.intercept(async (_call, apply) => {
    connections++;
    if (stalled === 'everything') await hold();
    const answer = apply();
    if (stalled === 'answers') await hold();
    return answer;
  });
  return {
    get connections() {
      return connections;
    },
    stall(what = 'everything') {
      stalled = what;
    },
    refuse() {
      faults.down();
      endStall(true);
    },
    cut() {
      this.refuse();
      faults.up();
    },
    restore() {
      faults.up();
      endStall(false);
    },
  };
}

function toWire({ headers: { redeliver, ...headers } = {}, ...message }: BareMessage): Wire {
  return { ...message, headers, envelope: redeliver };
}

function toBare({ body, key, headers, envelope }: Wire): BareMessage {
  return { body, key, headers: envelope ? { ...headers, redeliver: envelope } : headers } as BareMessage;
}

/** `tamper` changes each connection's driver before it is used. */
export function harness(options: MemoryOptions = {}, tamper?: (driver: Driver) => void): Harness {
  const root = memory({ maxMessageBytes: MESSAGE_BYTES, ...options });
  const { store } = root.internals();
  const put = async ({ source }: Subscription, messages: readonly Wire[]) =>
    store.store({ kind: 'source', source }, messages as Outgoing[]);
  const letters = (subscription: Subscription) => [...store.deadLettersOf(subscription)];
  function connect(): MemoryBroker {
    const connection = root.connect();
    tamper?.(connection.internals().driver);
    return connection;
  }
  return {
    name: 'memory',
    connect,
    simulation: {
      connect() {
        const connection = connect();
        // Consumers that share a clock count as one process, and give way to each other's suspects.
        const broker = createBroker(Object.assign(connection.internals().driver, { clock: { ...systemClock } }));
        return { broker, faults: faultsOf(connection), crash: () => connection.faults.crash() };
      },
    },
    sourceName: (base) => base,
    fanOut: true,
    shortestLeaseMs: 1000,
    largestBodyBytes: MESSAGE_BYTES,
    bare: {
      publish: (subscription, messages) => put(subscription, messages.map(toWire)),
      deadLetters: async (subscription) => letters(subscription).map(toBare),
      async unsettled(subscription) {
        const { ready, inFlight, waiting } = store.get(subscription);
        return ready + inFlight + waiting;
      },
      async breakDeadLetters(subscription) {
        const group = store.get(subscription);
        group.deadLetters = undefined;
        return async () => {
          group.deadLetters = new Set();
        };
      },
      copyBack: (subscription) => put(subscription, letters(subscription)),
      async publishAwkward(subscription) {
        await put(subscription, [AWKWARD]);
        return async () => expect(letters(subscription).at(-1)).toMatchObject(AWKWARD);
      },
    },
    close: () => root.close(),
  };
}
