import { afterAll, beforeAll, describe, it, vi } from 'vitest';
import { leases } from './guarantees/01-leases.ts';
import { nothingIsLost } from './guarantees/01-nothing-is-lost.ts';
import { outages } from './guarantees/01-outages.ts';
import { shutdown } from './guarantees/01-shutdown.ts';
import { attemptsAreExact } from './guarantees/02-attempts-are-exact.ts';
import { delays } from './guarantees/03-delays.ts';
import { neverEarly } from './guarantees/03-never-early.ts';
import { filter } from './guarantees/04-filter.ts';
import { onlyTheFailedMessage } from './guarantees/04-only-the-failed-message.ts';
import { bytesStay } from './guarantees/05-bytes-stay.ts';
import { properties } from './guarantees/05-properties.ts';
import { deadLettersSayWhy } from './guarantees/06-dead-letters-say-why.ts';
import { thrownValues } from './guarantees/06-thrown-values.ts';
import { crashesAreIsolated, crashesAtLength } from './guarantees/07-crashes-are-isolated.ts';
import { orderOnRequest } from './guarantees/08-order-on-request.ts';
import { noSilentDowngrade } from './guarantees/09-no-silent-downgrade.ts';
import { noSecretLeaves } from './guarantees/10-no-secret-leaves.ts';
import { noSilentStall } from './guarantees/11-no-silent-stall.ts';
import { canaries } from './guarantees/12-canaries.ts';
import { killedHolder, oneChangeAtATime } from './guarantees/12-one-change-at-a-time.ts';
import { reportsAreTrue, reportsAtLength } from './guarantees/12-reports-are-true.ts';
import { waitingRetries } from './guarantees/12-waiting-retries.ts';
import type { Harness } from './harness.ts';
import type { Scenario, Scenarios } from './scenario.ts';
import { PATIENCE_MS, Trial } from './trial.ts';

/** Scenarios mostly wait, so many can share two cores. */
const AT_ONCE = 16;

/** Each wait inside a scenario gives up by itself, and says what for. This only ends a call that never returns. */
const TIMEOUT_MS = 8 * PATIENCE_MS;

/** They start in this order, so those that take longest come first. */
const GUARANTEES: Readonly<Record<string, Scenarios>> = {
  '7. A message that kills the process is isolated': crashesAreIsolated,
  '11. No silent stall': noSilentStall,
  '2. Attempts are exact': attemptsAreExact,
  '1. Nothing is lost': { ...leases, ...outages, ...shutdown, ...nothingIsLost },
  '12. What an operation reports is true': { ...waitingRetries, ...canaries, ...reportsAreTrue, ...oneChangeAtATime },
  '9. No silent downgrade': noSilentDowngrade,
  '8. Order on request': orderOnRequest,
  '5. Bytes stay as they were': { ...bytesStay, ...properties },
  '3. Never early, and no later than the plan says': { ...neverEarly, ...delays },
  '4. Only the failed message, only for its group': { ...onlyTheFailedMessage, ...filter },
  '6. The dead letter says why, and always fits': { ...deadLettersSayWhy, ...thrownValues },
  '10. No secret leaves': noSecretLeaves,
};

type MakeHarness = () => Harness | Promise<Harness>;

function run(scenario: Scenario, harness: Harness): Promise<void> {
  const trial = new Trial(harness);
  return scenario(trial).finally(() => trial.close());
}

function register(name: string, makeHarness: MakeHarness, guarantees: typeof GUARANTEES): void {
  vi.setConfig({ maxConcurrency: AT_ONCE });
  describe(name, { concurrent: true, timeout: TIMEOUT_MS }, () => {
    let harness: Harness | undefined;
    beforeAll(async () => {
      harness = await makeHarness();
    }, PATIENCE_MS);
    afterAll(() => harness?.close(), PATIENCE_MS);

    for (const [guarantee, scenarios] of Object.entries(guarantees)) {
      for (const [promise, scenario] of Object.entries(scenarios)) {
        it(`${guarantee}: ${promise}`, () => run(scenario, harness as Harness));
      }
    }
  });
}

/** Registers the guarantees as tests of one driver. Call it at the top of a vitest file. */
export function conformance(name: string, makeHarness: MakeHarness): void {
  register(name, makeHarness, GUARANTEES);
}

/** Registers the scenarios that take minutes on a broker with a long lease. */
export function slowConformance(name: string, makeHarness: MakeHarness): void {
  register(name, makeHarness, {
    '7. A message that kills the process is isolated': crashesAtLength,
    '12. What an operation reports is true': { ...killedHolder, ...reportsAtLength },
  });
}

/** Runs the one scenario whose name has these words, inside a test of the caller's. It rejects if the driver fails it. */
export async function runScenario(words: string, harness: Harness): Promise<void> {
  const all = Object.values(GUARANTEES).flatMap((scenarios) => Object.entries(scenarios));
  const [found, ...others] = all.filter(([promise]) => promise.includes(words));
  if (!found || others.length > 0)
    throw new Error(`"${words}" is in ${found ? 'more than one' : 'no'} scenario's name.`);
  await run(found[1], harness);
}
