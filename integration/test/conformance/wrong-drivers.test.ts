import { setTimeout as delay } from 'node:timers/promises';
import { runScenario } from '@redeliver/conformance';
import { allEnd, DONE, type Driver, type Receiver } from '@redeliver/core/driver';
import { describe, expect, it } from 'vitest';
import { harness } from '../memory/harness.ts';

const withSend = (wrong: (send: Driver['send']) => Driver['send']) => (driver: Driver) => {
  driver.send = wrong(driver.send.bind(driver));
};

const withReceiver = (changes: (receiver: Receiver) => Partial<Receiver>) => (driver: Driver) => {
  const open = driver.open.bind(driver);
  driver.open = async (...call) => {
    const receiver = await open(...call);
    return Object.assign(receiver, changes(receiver));
  };
};

describe.concurrent('the suite fails a driver that', () => {
  it('confirms a copy before it is stored', async () => {
    const tamper = withSend((send) => async (to, messages, signal) => {
      send(to, messages, signal).catch(() => {});
      return allEnd(messages, DONE);
    });
    await expect(runScenario('queue is broken', harness({}, tamper))).rejects.toThrow('dead letters reported');
  });

  it('retries a little early', async () => {
    const tamper = withReceiver(({ defer }) => ({
      defer: (items, signal) =>
        defer(
          items.map((item) => ({ ...item, waitMs: item.waitMs / 10 })),
          signal,
        ),
    }));
    await expect(runScenario('each step', harness({ retries: 'in-place' }, tamper))).rejects.toThrow(/wait \d of/);
  });

  it('sends retries back through the source', async () => {
    const tamper = withSend((send) => async (to, messages, signal) => {
      if (to.kind !== 'inbox') return send(to, messages, signal);
      await delay(Math.max(...messages.map(({ waitMs }) => waitMs)));
      return send({ kind: 'source', source: to.route.source }, messages, signal);
    });
    await expect(runScenario('neither another', harness({}, tamper))).rejects.toThrow('the other group');
  });

  it('passes bodies through text', async () => {
    const asText = (message) => ({ ...message, body: Buffer.from(Buffer.from(message.body).toString()) });
    const tamper = withSend((send) => (to, messages, signal) => send(to, messages.map(asText), signal));
    await expect(runScenario('keeps any body', harness({}, tamper))).rejects.toThrow('the dead letter of binary');
  });

  it('blames a crash on every message that was in flight', async () => {
    const tamper = withReceiver(() => ({ marks: { add: async () => 100, clear: async () => {} } }));
    await expect(runScenario('one fatal message', harness({}, tamper))).rejects.toThrow('dead letters');
  });
});
