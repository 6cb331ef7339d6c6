import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { brokerNames } from '@redeliver/brokers';
import { consume, counts, DeadLetter, deadLetters, migrate, provision, publish } from '@redeliver/core';
import { describe, expect, it, vi } from 'vitest';
import { obtainBroker } from '../../src/brokers/obtain.ts';
import { audit, CLEAN } from '../../src/faults/ledger.ts';
import { mixedLoad, POLICY, seeded, toMessage, work } from '../../src/faults/workload.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';

const messages = Number(process.env.FAULT_MESSAGES);
const COMMAND = fileURLToPath(new URL('../../../packages/cli/bin/redeliver.js', import.meta.url));
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const PATIENCE = { timeout: 900_000, interval: 500 };

async function site(name, subscription) {
  const server = await obtainBroker(name);
  const harness = await harnessFor(name, server.url);
  const broker = harness.connect();
  await provision(broker, subscription);
  const close = () => Promise.all([broker.close(), harness.close()]).then(() => server.stop());
  return { broker, harness, url: server.url, [Symbol.asyncDispose]: close };
}

const newSubscription = () => ({ source: uniqueName('scale'), group: uniqueName('scale'), policy: POLICY });

function command({ source, group }, args, stdout = 'pipe') {
  const all = ['--import', REPORT_USAGE, COMMAND, ...args, '--source', source, '--group', group];
  return spawn(process.execPath, all, { stdio: ['ignore', stdout, 'pipe'] });
}

async function measured(...args) {
  const startedAt = performance.now();
  const child = command(...args);
  const [[status], out, errors] = await Promise.all([
    once(child, 'exit'),
    child.stdout && text(child.stdout),
    text(child.stderr),
  ]);
  expect(status, errors).toBe(0);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(errors.trim().split('\n').at(-1));
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  return { out, cost: `${seconds} s, ${cpu} s of CPU, ${Math.round(maxRSS / 1024)} MB` };
}

describe.each(brokerNames)('%s', (name) => {
  it('dead letters: a third is redriven by code, exactly once', async () => {
    const subscriptions = [newSubscription(), newSubscription()];
    await using here = await site(name, subscriptions[0]);
    await provision(here.broker, subscriptions[1]);
    for (const [index, subscription] of subscriptions.entries()) {
      const count = index === 0 ? messages / 5 : messages * 2;
      const body = Buffer.alloc(1000, 'x');
      function* letters() {
        for (let n = 0; n < count; n++) {
          const error = { name: 'Error', code: n % 3 === 0 ? 'DB' : 'OTHER', message: `Row ${n}` };
          yield new DeadLetter(
            { id: String(n), body, headers: {} },
            { reason: 'exhausted', attempts: 3, error, redrives: 0 },
          );
        }
      }
      expect(await deadLetters(here.broker, subscription).import(letters())).toMatchObject({ moved: count });

      const third = Math.ceil(count / 3);
      const redrive = () => measured(subscription, ['dlq', 'redrive', here.url, '--code', 'DB', '--json']);
      const exported = await measured(subscription, ['dlq', 'export', here.url], 'ignore');
      const redriven = await redrive();
      expect(JSON.parse(redriven.out)).toMatchObject({ moved: third, complete: true });
      expect(JSON.parse((await redrive()).out)).toMatchObject({ moved: 0, complete: true });
      console.log(`${name}, ${count} letters: export ${exported.cost}; redrive of a third ${redriven.cost}`);

      const ids = [];
      await using _ = await consume(here.broker, {
        ...subscription,
        concurrency: 100,
        handle: ({ id }) => ids.push(Number(id)),
      });
      await vi.waitFor(
        async () => expect([ids.length >= third, (await counts(here.broker, subscription)).backlog]).toEqual([true, 0]),
        PATIENCE,
      );
      expect(ids.sort((a, b) => a - b)).toEqual(Array.from({ length: third }, (_, n) => n * 3));
      expect((await counts(here.broker, subscription)).deadLetters).toBe(count - third);
    }
  });

  it.each(brokerNames.filter((other) => other !== name))(
    'sweep: to %s, beside the rate of publishing',
    async (next) => {
      const [subscription, spare] = [newSubscription(), newSubscription()];
      await using from = await site(name, subscription);
      await using to = await site(next, subscription);
      await provision(to.broker, spare);
      // Several seconds of work on each broker.
      const length = [name, next].includes('sqs') ? messages / 5 : messages * 2;
      const load = Array.from({ length }, () => ({ body: 'x'.repeat(1000) }));
      const rateOf = async (action) => {
        const startedAt = performance.now();
        await action();
        return Math.round((load.length * 1000) / (performance.now() - startedAt));
      };
      const slower = Math.min(
        await rateOf(() => publish(from.broker, subscription.source, load)),
        await rateOf(() => publish(to.broker, spare.source, load)),
      );

      let migrating: ReturnType<typeof migrate>;
      const untilMoved = () =>
        new Promise((resolve, reject) => {
          migrating = migrate({
            from: from.broker,
            to: to.broker,
            subscription,
            onProgress: ({ moved }) => moved >= load.length && resolve(),
          });
          migrating.then(resolve, reject);
        });
      const swept = await rateOf(untilMoved);
      expect(await migrating).toMatchObject({ moved: load.length, complete: true });
      console.log(
        `${name} to ${next}: swept ${swept}/s, ${(swept / slower).toFixed(2)} of the slower publish rate, ${slower}/s`,
      );
    },
  );
});

describe('rabbitmq', () => {
  it('live migration: producers switch, and the sweep is killed three times', async () => {
    const subscription = newSubscription();
    await using from = await site('rabbitmq', subscription);
    await using to = await site('kafka', subscription);
    const orders = mixedLoad(messages, 500, seeded(Number(process.env.FAULT_SEED)));
    const part = (begin, end) => orders.slice(messages * begin, messages * end).map(toMessage);
    await publish(from.broker, subscription.source, part(0, 0.6));

    const runs = [];
    const handle = (message) => work(message, Date.now(), (run) => runs.push(run));
    const both = await consume([from.broker, to.broker], {
      ...subscription,
      concurrency: 50,
      rateLimit: messages / 100,
      handle,
    });
    const producers = (async () => {
      for (let step = 60; step < 100; step++) {
        await publish(
          step < 80 || step % 4 === 0 ? from.broker : to.broker,
          subscription.source,
          part(step / 100, (step + 1) / 100),
        );
        await delay(100);
      }
    })();
    const policy = ['--attempts', '3', '--backoff', '1s', '--max-delay', '1s'];
    const args = ['migrate', '--from', from.url, '--to', to.url, '--follow', ...policy];
    const backlogAtTarget = async () => {
      const { backlog, waiting } = await counts(to.broker, subscription);
      return backlog + waiting;
    };
    for (let kill = 0; kill < 3; kill++) {
      const before = await backlogAtTarget();
      const child = command(subscription, [...args, '--rate', String(messages / 10)], 'ignore');
      await vi.waitFor(async () => expect(await backlogAtTarget()).toBeGreaterThan(before + messages / 10), {
        timeout: 120_000,
      });
      expect(child.kill('SIGKILL'), 'the sweep was still running').toBe(true);
      await once(child, 'exit');
    }
    await producers;
    await both.stop();
    await measured(subscription, args);

    await consume(to.broker, { ...subscription, concurrency: 50, handle });
    await vi.waitFor(async () => expect(await to.harness.bare.unsettled(subscription)).toBe(0), PATIENCE);
    const letters = (await to.harness.bare.deadLetters(subscription)).map(
      ({ body }) => JSON.parse(Buffer.from(body).toString()).n,
    );
    const { violations, duplicates } = audit({ orders, runs, deadLetters: letters, ordered: false });
    expect(violations).toEqual(CLEAN);
    console.log(`live migration: ${messages} messages, none lost, ${duplicates} handled twice`);
  });
});
