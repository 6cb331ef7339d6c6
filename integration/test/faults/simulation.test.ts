import { once } from 'node:events';
import { allEnd, DONE } from '@redeliver/core/driver';
import { expect, it } from 'vitest';
import { audit, CLEAN } from '../../src/faults/ledger.ts';
import { simulate } from './simulation.ts';

it('keeps every promise through 100 seeded schedules of faults', { timeout: 600_000 }, async () => {
  for (let seed = 1; seed <= 100; seed++) {
    expect(await simulate(seed), `seed ${seed}`).toMatchObject({ violations: CLEAN, stalls: [] });
  }
});

it('catches a driver that acks before its copy is confirmed', async () => {
  const hasty = (driver) => {
    const send = driver.send.bind(driver);
    driver.send = async (to, messages, signal) => {
      send(to, messages, signal).catch(() => {});
      return allEnd(messages, DONE);
    };
  };
  let lost = 0;
  for (let seed = 1; seed <= 20; seed++) lost += (await simulate(seed, hasty)).violations.lost.length;
  expect(lost).toBeGreaterThan(0);
});

it('catches a driver that stops handing over messages, and says nothing', async () => {
  const mute = (driver) => {
    const open = driver.open.bind(driver);
    driver.open = async (...args) =>
      Object.assign(await open(...args), { receive: (_, signal) => once(signal, 'abort').then(() => []) });
  };
  expect((await simulate(1, mute)).stalls).not.toEqual([]);
});

it('catches an early retry, an overtaking and a healthy dead letter', () => {
  const orders = ['once', 'healthy'].map((kind, n) => ({ n, kind, key: 'k' }));
  const runs = [
    { n: 0, attempt: 1, at: 0, failed: true },
    { n: 1, attempt: 1, at: 1, failed: false },
    { n: 0, attempt: 2, at: 999, failed: false },
  ];
  expect(audit({ orders, runs, deadLetters: [1], ordered: true }).violations).toEqual({
    lost: [],
    skipped: [],
    wronglyDead: [1],
    early: [0],
    outOfOrder: [1],
  });
});
