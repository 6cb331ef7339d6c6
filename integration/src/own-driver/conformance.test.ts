// Postbox lives in this process, so the harness plays the network. For a broker on a port, `network` is all that it takes.
import { setTimeout as delay } from 'node:timers/promises';
import { type BareMessage, conformance, type Faults, type Harness } from '@redeliver/conformance';
import type { Subscription } from '@redeliver/core';
import { createBroker, systemClock, type Wire } from '@redeliver/core/driver';
import { expect } from 'vitest';
import { driverOf, nameOf, postbox, queueOf } from './driver.ts';
import { Client, ConnectionLost, Server } from './postbox.ts';

/** A client gives up on a silent connection by itself. */
const SILENCE_MS = 4000;
const AWKWARD = { body: Buffer.from('awkward'), key: Buffer.of(0xff), headers: { none: null, repeated: ['a', 'b'] } };

function unreliableClient(server: Server<Wire>) {
  let state: 'up' | 'down' | 'crashed' | 'everything' | 'answers' = 'up';
  let connections = 0;
  const stalled = new Set<(cut: boolean) => void>();
  async function pass(leg: 'everything' | 'answers'): Promise<void> {
    const silence = () => [new Promise((end) => stalled.add(end)), delay(SILENCE_MS, true, { ref: false })];
    if (state === 'down' || (state === leg && (await Promise.race(silence())))) throw new ConnectionLost();
  }
  const client = new Client(server, async (request) => {
    connections++;
    await pass('everything');
    if (state === 'crashed') return new Promise<never>(() => {});
    const answer = request();
    await pass('answers');
    return answer;
  });
  function become(next: typeof state, cut: boolean): void {
    state = next;
    for (const end of stalled) end(cut);
    stalled.clear();
    if (cut) client.disconnect(next === 'crashed' ? undefined : new ConnectionLost());
  }
  const faults: Faults = {
    get connections() {
      return connections;
    },
    stall: (what = 'everything') => become(what, false),
    cut: () => become('up', true),
    refuse: () => become('down', true),
    restore: () => become('up', false),
  };
  // Consumers that share a clock count as one process, and would wait for this one's suspects after it has crashed.
  const broker = createBroker({ ...driverOf(client), clock: { ...systemClock } });
  return { broker, faults, crash: () => become('crashed', true) };
}

function harness(): Harness {
  const server = new Server<Wire>();
  const letters = (of: Subscription) => [...queueOf(server, of, 'dead-letters').items].map(({ message }) => message);
  async function put({ source }: Subscription, messages: readonly Wire[]): Promise<void> {
    for (const queue of server.topics.get(source) ?? []) for (const message of messages) queue.put(message);
  }
  const toWire = ({ headers: { redeliver, ...headers } = {}, ...rest }: BareMessage): Wire => ({
    ...rest,
    headers,
    envelope: redeliver,
  });
  const toBare = ({ body, key, headers, envelope }: Wire) =>
    ({ body, key, headers: envelope ? { ...headers, redeliver: envelope } : headers }) as BareMessage;
  return {
    name: 'postbox',
    module: '../../dist/own-driver/driver.js',
    connect: () => postbox(new Client(server)),
    simulation: { connect: () => unreliableClient(server) },
    sourceName: (base) => base,
    fanOut: true,
    shortestLeaseMs: 1000,
    largestBodyBytes: server.maxBytes,
    bare: {
      publish: (to, messages) => put(to, messages.map(toWire)),
      deadLetters: async (of) => letters(of).map(toBare),
      unsettled: async (of) => queueOf(server, of, 'queue').items.size + queueOf(server, of, 'retry').items.size,
      async breakDeadLetters(of) {
        const queue = queueOf(server, of, 'dead-letters');
        server.queues.delete(nameOf(of, 'dead-letters'));
        return async () => void server.queues.set(nameOf(of, 'dead-letters'), queue);
      },
      copyBack: (of) => put(of, letters(of)),
      async publishAwkward(to) {
        await put(to, [AWKWARD]);
        return async () => expect(letters(to).at(-1)).toMatchObject(AWKWARD);
      },
    },
    close: async () => {},
  };
}

conformance('postbox', harness);
