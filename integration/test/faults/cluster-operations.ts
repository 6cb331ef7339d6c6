// An operation that a fault strikes may fail, or say that it is not complete. Repeated, it must finish, and once it says
// that it has, nothing may be missing or left over.
import { setTimeout as delay } from 'node:timers/promises';
import { consume, DeadLetter, deadLetters, doctor, migrate, provision, RetryableError } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { expect, vi } from 'vitest';
import { mixedLoad, POLICY, toMessage } from '../../src/faults/workload.ts';
import { listed, numbered } from '../fixture.ts';
import { uniqueName } from '../harnesses.ts';
import { KEYS, publishAll, STALL_MS } from './load.ts';

const PATIENCE = { timeout: STALL_MS * 2, interval: 1000 };
const COUNT = 3000;
/** So that an operation is still under way when the fault strikes. */
const rate = COUNT / 10;

const newSubscription = (ordering = 'none') => ({
  source: uniqueName('operations'),
  group: uniqueName('operations'),
  policy: POLICY,
  ordering,
});
const healthy = (count) => mixedLoad(count, KEYS, () => 0);
const letters = (ids) =>
  ids.map(
    (id) =>
      new DeadLetter({ id, body: Buffer.from(id), headers: {} }, { reason: 'exhausted', attempts: 3, redrives: 0 }),
  );
const idsOfLetters = async (broker, subscription) =>
  new Set((await listed(broker, subscription)).map((letter) => letter.text()));

/** Strikes once the operation has moved something, and repeats the operation until it says that it is complete. */
async function completeThrough(fault, operation) {
  let finishing: Promise<void>;
  const strikeWhen = () =>
    new Promise((resolve) => {
      const attempt = async () =>
        expect(await operation({ rate, onProgress: ({ moved }) => moved > 0 && resolve() })).toMatchObject({
          complete: true,
        });
      finishing = vi.waitFor(attempt, { ...PATIENCE, timeout: STALL_MS * 4 });
      finishing.then(resolve, resolve);
    });
  await fault(strikeWhen, () => delay(5000));
  await finishing;
}

async function expectToRun(broker, subscription, bodies) {
  const missing = new Set(bodies);
  const handle = (message) => void missing.delete(message.text());
  await using _ = await vi.waitFor(() => consume(broker, { ...subscription, concurrency: 50, handle }), PATIENCE);
  await vi.waitFor(() => expect(missing.size, 'messages that never ran').toBe(0), PATIENCE);
}

async function redrive(broker, subscription, fault) {
  const ids = numbered(COUNT);
  const store = deadLetters(broker, subscription);
  expect(await store.import(letters(ids))).toMatchObject({ complete: true });
  await completeThrough(fault, (options) => store.redrive(options));
  expect((await vi.waitFor(() => idsOfLetters(broker, subscription), PATIENCE)).size, 'letters left').toBe(0);
  await expectToRun(broker, subscription, ids);
}

const migration = (direction) => async (broker, subscription, fault) => {
  await using other = memory();
  await provision(other, subscription);
  const [from, to] = direction === 'out' ? [broker, other] : [other, broker];
  const [orders, ids] = [healthy(COUNT), numbered(COUNT / 10)];
  await publishAll(from, subscription.source, orders);
  expect(await deadLetters(from, subscription).import(letters(ids))).toMatchObject({ complete: true });
  await completeThrough(fault, (options) => migrate({ from, to, subscription, ...options }));
  await expectToRun(
    to,
    subscription,
    orders.map((order) => toMessage(order).body),
  );
  expect(await vi.waitFor(() => idsOfLetters(to, subscription), PATIENCE)).toEqual(new Set(ids));
};

/** Provisions one subscription after another. Each must then work on every node, whether or not it had to be repeated. */
async function provisioning(broker, _, fault, { missesOrderedProvisioning }) {
  const made = [];
  let faulty = true;
  let looping: Promise<void>;
  async function loop() {
    while (faulty) {
      const subscription = newSubscription(made.length % 2 ? 'key' : 'none');
      await vi.waitFor(() => provision(broker, subscription), PATIENCE);
      made.push(subscription);
      // Back to back as the fault strikes, then slowly enough that checking them all stays short.
      if (made.length > 2) await delay(5000);
    }
  }
  const strikeWhen = () => {
    looping = loop();
    looping.catch(() => {});
    return delay(200);
  };
  await fault(strikeWhen, () => delay(5000)).finally(() => {
    faulty = false;
  });
  await looping;

  const ids = numbered(20);
  const check = async (subscription) => {
    const problems = async () => (await doctor(broker, subscription)).filter(({ severity }) => severity === 'error');
    // `doctor` says when to provision again.
    const missed = subscription.ordering === 'key' && missesOrderedProvisioning && (await problems()).length > 0;
    if (missed) await vi.waitFor(() => provision(broker, subscription), PATIENCE);
    await vi.waitFor(async () => expect(await problems()).toEqual([]), { ...PATIENCE, timeout: STALL_MS / 2 });
    const handle = () => Promise.reject(new RetryableError('no good'));
    await using _ = await consume(broker, { ...subscription, concurrency: 20, handle });
    const orders = healthy(ids.length);
    await publishAll(broker, subscription.source, orders);
    const bodies = new Set(orders.map((order) => toMessage(order).body));
    await vi.waitFor(async () => expect(await idsOfLetters(broker, subscription)).toEqual(bodies), PATIENCE);
  };
  await Promise.all(made.map(check));
}

export const OPERATIONS = {
  redrive,
  provision: provisioning,
  'migration out': migration('out'),
  'migration in': migration('in'),
};

/** Runs one operation through one fault, on a subscription of its own. */
export async function operateThrough(cluster, operation, kind) {
  const subscription = newSubscription();
  await using broker = cluster.connect();
  await vi.waitFor(() => provision(broker, subscription), PATIENCE);
  await OPERATIONS[operation](broker, subscription, cluster.faults(subscription)[kind], cluster.profile);
}
