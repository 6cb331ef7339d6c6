import { counts, deadLetters, doctor, migrate, provision, status } from '@redeliver/core';
import { expect } from 'vitest';
import { storeLetters } from '../letters.ts';
import { numbered } from '../messages.ts';
import type { Scenario, Scenarios } from '../scenario.ts';

const migrationBesideConsumer =
  (dryRun: boolean): Scenario =>
  async (trial) => {
    const group = await trial.subscribe();
    const { subscription } = group;
    const to = { broker: trial.connect(), source: trial.describe().source };
    if (!dryRun) await provision(to.broker, { ...subscription, source: to.source });
    await group.consume(() => group.hold(() => false).catch(() => {}));
    await group.publish(['held-1', 'held-2']);
    await trial.until('both are running', () => group.runs.length >= 2);

    const from = trial.connect();
    const { backlog, waiting, partial, approximate, consumers } = await status(from, subscription);
    expect(
      backlog + waiting >= 2 || partial.backlog !== undefined || approximate,
      'held messages are counted, or said not to be',
    ).toBe(true);
    expect([1, undefined]).toContain(consumers);
    // Some brokers let a sweep take messages from a consumer.
    const { complete, moved } = await migrate({ from, to, subscription, dryRun });
    expect(complete && (dryRun || moved < 2), 'it says that the old broker holds nothing').toBe(false);
  };

export const reportsAreTrue: Scenarios = {
  async 'a listing beside another reader is whole, or says that it is not'(trial) {
    const group = await trial.subscribe();
    await storeLetters(group, numbered('a', 12));
    // Where counts lag, nothing can show a letter that has just arrived and that another reader holds.
    const counted = async () => (await counts(trial.broker, group.subscription)).deadLetters >= 12;
    await group.onBroker('the broker counts the letters', counted);
    const reader = group.deadLetters.list()[Symbol.asyncIterator]();
    await reader.next();
    const other = deadLetters(trial.connect(), group.subscription);
    const counting = other.count().catch(({ code }) => code);
    // Where readers take turns, the second waits for this.
    const timer = setTimeout(() => reader.return?.(), 8000);
    expect([12, 'INCOMPLETE']).toContain(await counting);
    clearTimeout(timer);
    await reader.return?.();
    expect(await other.count()).toBe(12);
  },

  async 'looking changes nothing, also where a broker shows only the first letters of a key'(trial) {
    const group = await trial.subscribe({}, { ordering: 'key' });
    const { subscription, deadLetters: letters } = group;
    const names = numbered('a', 25);
    await storeLetters(group, names);
    const stored = () => trial.harness.bare.deadLetters(subscription);
    const before = await stored();

    const { total, partial } = await letters.summary();
    expect(total === 25 || partial !== undefined, `a summary of ${total} letters is partial`).toBe(true);
    const where = { text: 'a-024' };
    const dry = await letters.redrive({ where, dryRun: true });
    expect(dry.moved === 1 || !dry.complete, 'a dry run that missed its letter is not complete').toBe(true);
    expect((await status(trial.broker, subscription)).oldestAgeMs).toBeGreaterThan(0);
    await doctor(trial.broker, subscription);
    expect(await stored()).toEqual(before);

    expect(await letters.redrive({ where })).toMatchObject({ moved: 1 });
    await group.consume(() => {});
    await group.ended(1);
    await letters.redrive({ where: { keys: 'a' } });
    await group.ended(25);
    expect(group.runs.map(({ name }) => name)).toEqual(['a-024', ...names.slice(0, 24)]);
  },

  async 'renewed letters keep their failures and their order'(trial) {
    const group = await trial.subscribe({}, { ordering: 'key' });
    await storeLetters(group, numbered('a', 5));
    // A poll may bring only some of a key's letters, and the listing then says that it is partial.
    const listed = async () => {
      let letters: unknown[] = [];
      await group.onBroker('a listing is whole', async () => {
        const listing = group.deadLetters.list();
        letters = [];
        for await (const { id, failure } of listing) letters.push({ id, failure });
        return listing.partial === undefined;
      });
      return letters;
    };
    const before = await listed();
    const expires = Number.isFinite(group.plan.limits.retentionMs);
    const { moved, complete } = await group.deadLetters.renew();
    expect(complete).toBe(true);
    expect(expires ? [0, 5] : [0]).toContain(moved);
    expect(await listed()).toEqual(before);
  },

  'status and a dry run of a migration do not overlook what a consumer holds': migrationBesideConsumer(true),
};

export const reportsAtLength: Scenarios = {
  'a migration does not call a broker empty while a consumer holds messages': migrationBesideConsumer(false),
};
