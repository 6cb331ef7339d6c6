import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { brokerNames, startBroker } from '@redeliver/brokers';
import { fixed, provision, publish } from '@redeliver/core';
import { describe, expect, it } from 'vitest';
import { obtainBroker } from '../../src/brokers/obtain.ts';
import { ensurePulsarClient } from '../../src/brokers/pulsar-client.ts';
import { CLEAN } from '../../src/faults/ledger.ts';
import { harnessFor, uniqueName } from '../harnesses.ts';
import { ordeal } from './ordeal.ts';
import { simulate } from './simulation.ts';

const seed = Number(process.env.FAULT_SEED);
const messages = Number(process.env.FAULT_MESSAGES);
const FOOTPRINT = fileURLToPath(new URL('../../dist/faults/footprint.js', import.meta.url));

async function start(name) {
  if (name === 'pulsar') await ensurePulsarClient();
  return startBroker(name, { durable: false });
}

describe('memory', () => {
  it('simulation: 2,000 seeds', async () => {
    for (let each = seed * 2000; each < (seed + 1) * 2000; each++) {
      expect(await simulate(each), `seed ${each}`).toMatchObject({ violations: CLEAN, stalls: [] });
    }
  });
});

describe.each(brokerNames)('%s', (name) => {
  it.each([
    ['mixed', 'none', messages],
    ['ordered', 'key', messages / 10],
  ])('%s load', async (load, ordering, count) => {
    await using started = await start(name);
    // ElasticMQ keeps its messages in memory, so its outages are the proxy's refusals.
    const server = name === 'sqs' ? undefined : started;
    const faults = load === 'mixed' ? 22 : 10;
    const { duplicates, duplicateLetters } = await ordeal({
      name,
      url: started.url,
      server,
      seed,
      messages: count,
      faults,
      ordering,
    });
    console.log(
      `${name}, ${load}: ${count} messages, ${faults} faults, none lost, ${duplicates} handled twice, ${duplicateLetters} extra letters`,
    );
  });

  it.each([
    ['a backlog', messages * 10, false],
    ['waiting retries', messages, true],
  ])('footprint with %s', async (label, count, failing) => {
    await using server = await obtainBroker(name);
    const harness = await harnessFor(name, server.url);
    await using broker = harness.connect();
    await harness.close();
    const subscription = { source: uniqueName('footprint'), group: uniqueName('footprint') };
    await provision(broker, { ...subscription, policy: { backoff: fixed('15m') } });
    const batch = Array.from({ length: 5000 }, () => ({ body: 'x'.repeat(100) }));
    for (let sent = 0; sent < count; sent += batch.length) await publish(broker, subscription.source, batch);

    const job = { name, url: server.url, subscription, runs: messages, failing };
    const { stdout } = await promisify(execFile)(process.execPath, [FOOTPRINT, JSON.stringify(job)]);
    const { halfwayMb, peakMb } = JSON.parse(stdout);
    console.log(`${name}, ${label} of ${count}: ${halfwayMb} MB halfway, ${peakMb} MB at the peak`);
    expect(peakMb).toBeLessThan(250);
  });
});
