import { brokerNames } from '@redeliver/brokers';
import { startProxy } from '@redeliver/conformance/proxy';
import { serveConsole } from '@redeliver/console';
import { consume, deadLetters, provision } from '@redeliver/core';
import { rocketmq } from '@redeliver/rocketmq';
import { inject, it } from 'vitest';
import { letter } from '../../../packages/console/test/rig.ts';
import { until } from '../fixture.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { follow, press, see, useBrowser } from './browser.ts';

const open = useBrowser();
const TIMEOUT_MS = 480_000;

/** On RocketMQ the console sends no message until it redrives, and reads through the name server. */
async function connectViaProxy({ network }) {
  const nameServer = /namesrv=[^:]+:(\d+)/.exec(network.url);
  const proxy = await startProxy(Number(nameServer?.[1] ?? network.port));
  if (!nameServer) return [proxy, network.connectVia(proxy.port)];
  return [proxy, rocketmq(network.url.replace(nameServer[0], `namesrv=127.0.0.1:${proxy.port}`))];
}

it.concurrent.for(brokerNames)(
  'follows %s through changes, an outage and a second console',
  { timeout: TIMEOUT_MS },
  async (name, { expect, onTestFinished }) => {
    const harness = await harnessFor(name, inject('brokers')[name]);
    const [proxy, proxied] = await connectViaProxy(harness);
    const [direct, other] = [harness.connect(), harness.connect()];
    onTestFinished(async () => {
      for (const each of [direct, other, proxied, proxy, harness]) await each.close();
    });
    const billing = { source: harness.sourceName(uniqueName('orders'), 'none'), group: uniqueName('billing') };
    await provision(direct, billing);
    const store = deadLetters(direct, billing);
    const die = (ids, failedAt = Date.now()) => store.import(ids.map((id) => letter(id, { failedAt })));
    // On some brokers a console that is reading hides the letters for a moment.
    const purgeElsewhere = (where) => until(async () => (await store.purge({ where })).complete);
    const openConsole = async (broker) => {
      const running = await serveConsole({ subscriptions: [{ ...billing, broker }] });
      onTestFinished(() => running.close());
      return open(running.link, {}, onTestFinished);
    };
    const shows = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

    const page = await openConsole(proxied);
    await follow(page, 'Dead letters');
    await see(page, 'No dead letters');
    await follow(page, 'All subscriptions');
    await die(['old-1', 'old-2'], Date.now() - 2 * 3_600_000);
    await follow(page, 'Dead letters');
    await shows(page, '2 letters');
    await follow(page, 'All subscriptions');
    await see(page, /Oldest2 h/);
    await purgeElsewhere({ ids: ['old-1', 'old-2'] });
    await die(['new-1', 'new-2', 'new-3']);
    await see(page, /Oldest\d+ (s|min)/);

    await follow(page, 'Dead letters');
    await shows(page, '3 letters');
    proxy.refuse();
    await press(page, 'Read again');
    await page.getByRole('alert').first().waitFor();
    proxy.restore();
    await page.getByRole('alert').first().waitFor({ state: 'detached' });

    const colleague = await openConsole(other);
    await follow(colleague, 'Dead letters');
    for (const each of [page, colleague]) {
      await shows(each, '3 letters');
      await press(each, 'Redrive all');
      await each.getByRole('dialog', { name: 'Redrive 3 letters?' }).waitFor();
    }
    await Promise.all([page, colleague].map((each) => press(each, 'Redrive 3 letters')));
    for (const each of [page, colleague]) await see(each, 'No dead letters');
    const handled = [];
    const consumer = await consume(direct, { ...billing, handle: ({ id }) => void handled.push(id) });
    await until(async () => handled.length >= 3 && (await harness.bare.unsettled(billing)) === 0);
    await consumer.stop();
    expect(handled.sort()).toEqual(['new-1', 'new-2', 'new-3']);
  },
);
