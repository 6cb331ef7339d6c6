import { fixed, plan, steps } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { expect, it } from 'vitest';
import { drawTimeline } from './timeline.ts';

const drawn = (policy) => drawTimeline(plan(memory(), { source: 'orders', group: 'billing', policy }).timelines[0]);

it('draws each wait to scale, after the one before', () => {
  const rows = drawn({ attempts: 3, backoff: steps('10s', '30s') }).split('\n');
  const start = rows[2].indexOf('●');
  expect(rows.slice(3).map((row) => row.slice(start))).toEqual([
    `${'─'.repeat(10)}●`,
    `${' '.repeat(10)}${'─'.repeat(30)}●`,
  ]);
});

it('stays short for a policy that never gives up', () => {
  const text = drawn({ attempts: Number.POSITIVE_INFINITY, backoff: fixed('1s') });
  expect(text).toMatch(/unlimited attempts, never a dead letter.*and so on$/s);
  expect(text.split('\n')).toHaveLength(23);
});
