// Only the old release provisions here, unless a test says otherwise.
import { pathToFileURL } from 'node:url';
import { brokerNames } from '@redeliver/brokers';
import * as current from '@redeliver/core';
import { beforeAll, describe, inject, it, vi } from 'vitest';
import { audit, CLEAN } from '../../src/faults/ledger.ts';
import { mixedLoad, seeded, toMessage } from '../../src/faults/workload.ts';
import { run } from '../docs/manual.ts';
import { numbered, until } from '../fixture.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { oldRelease } from './old-release.ts';

vi.setConfig({ testTimeout: 400_000 });
const WAIT_MS = 15_000;
const PATIENCE = { timeout: 150_000, interval: 1000 };
let old: Awaited<ReturnType<typeof oldRelease>>;
beforeAll(async () => {
  old = await oldRelease();
}, 900_000);

/** One subscription, as each release sees it. */
async function bothReleases(name, { onTestFinished }, { ordering = 'none', maxDelay = '1s' } = {}) {
  const url = inject('brokers')[name];
  const harness = await harnessFor(name, url);
  const base = uniqueName('upgrade');
  const route = { source: harness.sourceName(base, ordering), group: base, ordering };
  const lease = Math.max(harness.shortestLeaseMs, 6000);
  const errors = [];
  function side(sdk, broker) {
    onTestFinished(() => broker.close());
    const subscription = { ...route, policy: { attempts: 3, backoff: sdk.fixed('1s'), maxDelay } };
    const letters = sdk.deadLetters(broker, subscription);
    return {
      sdk,
      broker,
      subscription,
      letters,
      publish: (messages) => sdk.publish(broker, route.source, messages),
      async consume(handle, policy = {}) {
        const options = {
          ...subscription,
          policy: { ...subscription.policy, ...policy },
          concurrency: 10,
          lease,
          handle,
        };
        const consumer = await sdk.consume(broker, options);
        consumer.on('error', (error) => errors.push(error));
        return consumer;
      },
      async list() {
        const found = [];
        for await (const letter of letters.list()) found.push(letter);
        return found.sort((a, b) => a.text().localeCompare(b.text()));
      },
    };
  }
  onTestFinished(() => harness.close());
  const [before, after] = [side(old, old.connect(name, harness.network.url)), side(current, harness.connect())];
  await old.provision(before.broker, before.subscription);
  return { before, after, errors, job: { name, url: harness.network.url, route, lease } };
}

const textsOf = (letters) => letters.map((letter) => letter.text());
const contentOf = ({ id, body, key, headers, failure }) => ({ id, body: Buffer.from(body), key, headers, failure });

describe.concurrent.each(brokerNames)('%s', (name) => {
  it('goes on from the retries, dead letters, removals and export files of the old release', async (context) => {
    const { expect } = context;
    const { before, after } = await bothReleases(name, context, { maxDelay: '1m' });
    const headers = { tenant: 'acme', signature: Buffer.of(0, 0xff) };
    const message = (body) => ({ body, key: body, headers });
    const lettersOf = (side, texts) =>
      vi.waitFor(async () => {
        const letters = await side.list();
        expect(textsOf(letters)).toEqual(texts);
        return letters;
      }, PATIENCE);

    let failedAt = 0;
    const first = await before.consume((received) => {
      if (received.text() !== 'waiting') throw new old.NonRetryableError('card declined');
      failedAt ||= Date.now();
      throw new old.RetryableError('later', { after: WAIT_MS });
    });
    const dead = ['kept 0', 'kept 1', 'purged', 'redriven'];
    await before.publish(dead.map(message));
    const [, , purged, redriven] = await lettersOf(before, dead);
    const retried = new Promise((resolve) => first.on('retry', resolve));
    await Promise.all([before.publish(message('waiting')), retried]);
    await first.stop();
    expect(await before.letters.purge({ where: { ids: [purged.id] } })).toMatchObject({ purged: 1 });
    expect(await before.letters.redrive({ where: { ids: [redriven.id] } })).toMatchObject({ moved: 1 });
    await before.publish(message('backlog'));
    const kept = await lettersOf(before, ['kept 0', 'kept 1']);

    const findings = await current.doctor(after.broker, after.subscription);
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect((await after.list()).map(contentOf)).toMatchObject(kept.map(contentOf));
    const exported = current.fromExportLine(old.toExportLine(purged));
    expect(contentOf(exported)).toMatchObject(contentOf(purged));

    const runs = [];
    await after.consume((received) => {
      runs.push({ text: received.text(), attempt: received.attempt, headers: received.headers, at: Date.now() });
      if (received.text() === 'backlog') throw new current.RetryableError('no good');
    });
    const runsOf = (text) => runs.filter((each) => each.text === text);
    await until(() => ['waiting', 'redriven'].every((text) => runsOf(text).length > 0));
    expect(runsOf('waiting')[0]).toMatchObject({ attempt: 2, headers });
    expect(runsOf('waiting')[0].at).toBeGreaterThanOrEqual(failedAt + WAIT_MS);
    expect(runsOf('redriven')[0]).toMatchObject({ attempt: 1, headers });
    await lettersOf(after, ['backlog', 'kept 0', 'kept 1']);

    expect(await after.letters.redrive({ where: { ids: [kept[0].id] } })).toMatchObject({ moved: 1 });
    expect(await after.letters.import([exported])).toMatchObject({ moved: 1 });
    await until(() => runsOf('kept 0').length > 0);
    const left = await lettersOf(after, ['backlog', 'kept 1', 'purged']);

    // A rollback reads what this release wrote, even after it has provisioned.
    await current.provision(after.broker, after.subscription);
    expect(left.map(contentOf)).toMatchObject((await before.list()).map(contentOf));
    await before.consume(() => {});
  });

  it.for(['none', 'key'])(
    "shares the work with the old release's consumers, with ordering %s",
    async (ordering, context) => {
      const { before, after, errors } = await bothReleases(name, context, { ordering });
      const orders = mixedLoad(200, 50, seeded(1));
      const runs = [];
      const start = (side) =>
        side.consume((message) => {
          const { n, kind } = message.json();
          const failed = kind === 'once' ? message.attempt === 1 : kind !== 'healthy';
          runs.push({ n, attempt: message.attempt, at: Date.now(), failed, side });
          if (failed)
            throw kind === 'refused' ? new side.sdk.NonRetryableError(kind) : new side.sdk.RetryableError(kind);
        });
      /** Resolves once each of them has run. */
      async function send(side, from) {
        await side.publish(orders.slice(from, from + 50).map(toMessage));
        await until(() => numbered(50).every((offset) => runs.some(({ n }) => n === from + Number(offset))));
      }

      const leaving = await start(before);
      await send(after, 0);
      await start(after);
      await send(before, 50);
      await send(after, 100);
      await leaving.stop();
      await send(before, 150);

      await vi.waitFor(async () => {
        const deadLetters = (await after.list()).map((letter) => letter.json().n);
        const { violations } = audit({ orders, runs, deadLetters, ordered: ordering === 'key' });
        context.expect(violations, errors.join('\n')).toEqual(CLEAN);
      }, PATIENCE);
      context.expect(new Set(runs.map(({ side }) => side)).size).toBe(2);
    },
  );

  it("counts the old release's crash markers", async (context) => {
    const { expect } = context;
    const { before, after, job } = await bothReleases(name, context);
    await before.publish({ body: 'fatal' });
    const files = [old.fileOf('core'), old.fileOf('core', 'driver'), old.fileOf(name)].map((file) =>
      pathToFileURL(file),
    );
    for (let marked = false; !marked; ) {
      const args = ['crashing-consumer.mjs', JSON.stringify({ ...job, files })];
      const { code, stdout, stderr } = await run(import.meta.dirname, process.execPath, args, context.signal);
      expect(code, stderr).toBe('SIGKILL');
      marked = stdout.includes('marked');
    }

    // One marker is now enough, so the handler runs only if this release does not see it.
    const handle = vi.fn();
    await after.consume(handle, { maxCrashes: 1 });
    await vi.waitUntil(async () => handle.mock.calls.length > 0 || (await after.list()).length > 0, PATIENCE);
    expect(handle).not.toHaveBeenCalled();
    expect(await after.list()).toMatchObject([{ failure: { reason: 'crashed' } }]);
  });
});
