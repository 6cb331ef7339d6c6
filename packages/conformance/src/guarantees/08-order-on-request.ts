import { setTimeout as delay } from 'node:timers/promises';
import { fixed } from '@redeliver/core';
import { expect } from 'vitest';
import type { Handler, Run } from '../group.ts';
import { fail, refuse } from '../handlers.ts';
import { each, keyOf, numbered } from '../messages.ts';
import type { Scenarios } from '../scenario.ts';

const ORDERED = { ordering: 'key' } as const;

/** A key's runs never overlap, and go through its messages in this order without turning back. */
function expectOrder(runs: readonly Run[], published: readonly string[]): void {
  for (const key of new Set(published.map(keyOf))) {
    const ofKey = runs.filter(({ name }) => keyOf(name) === key);
    const turns = ofKey.map(({ name }) => name).filter((name, index, all) => name !== all[index - 1]);
    expect(turns).toEqual(published.filter((name) => keyOf(name) === key));
    expect(ofKey.filter((run, index) => run.startedAt < (ofKey[index - 1]?.endedAt ?? 0))).toEqual([]);
  }
}

/** The first message of every key, then the second of every key, and so on. */
function interleaved(keys: number, length: number): string[] {
  return numbered('', length).flatMap((suffix) => Array.from({ length: keys }, (_, key) => `k${key}${suffix}`));
}

export const orderOnRequest: Scenarios = {
  async "holds a key's later messages behind its failing one, while other keys go on"(trial) {
    const group = await trial.subscribe({ attempts: 100, backoff: fixed('1s') }, ORDERED);
    // Several other keys, since a broker may block those that share a queue with the failing one.
    const others = interleaved(8, 1);
    const names = ['a-1', 'a-2', ...others];
    const anotherWentOn = () => group.runs.some(({ name, succeeded }) => succeeded && others.includes(name));
    await group.publish(names);
    await group.consume((name, { attempt }) => name === 'a-1' && (attempt === 1 || !anotherWentOn()) && fail());
    await group.ended(names.length);

    expectOrder(group.runs, names);
    expect(group.attempts()).toMatchObject(each(['a-2', ...others], [1]));
    expect(await group.deadNames()).toEqual([]);
  },

  async 'gives the follower of a hopeless message all of its own attempts, and keeps a 3 s backoff'(trial) {
    const group = await trial.subscribe({ attempts: 2, backoff: fixed('3s'), maxDelay: '3s' }, ORDERED);
    const names = ['a-1', 'a-2', 'a-3'];
    await group.publish(names);
    await group.consume((name) => name !== 'a-3' && fail());
    await group.ended(names.length);

    expect(group.runs.map(({ name, attempt }) => `${name}#${attempt}`)).toEqual([
      'a-1#1',
      'a-1#2',
      'a-2#1',
      'a-2#2',
      'a-3#1',
    ]);
    for (const name of ['a-1', 'a-2']) group.expectWaits(name, [3000]);
    expect(await group.deadNames()).toEqual(['a-1', 'a-2']);
  },

  async 'keeps order through retries while one consumer takes over from another'(trial) {
    const group = await trial.subscribe({}, ORDERED);
    const names = interleaved(6, 10);
    const handler: Handler = async (name) => {
      await delay(40);
      if (names.indexOf(name) % 7 === 0 && group.runsOf(name).length === 1) fail();
    };
    const first = trial.connect();
    await group.consume(handler, { broker: first, concurrency: 3 });
    await group.publish(names.slice(0, 30));
    await group.emitted('retry');
    await Promise.all([group.consume(handler, { concurrency: 3 }), group.publish(names.slice(30))]);
    await first.close();
    await group.succeeded(names);
    await group.drained();

    expectOrder(group.runs, names);
    expect(group.runs.filter((run) => run.succeeded)).toHaveLength(names.length);
    expect(await group.deadNames()).toEqual([]);
  },

  async 'takes no attempt away when it restarts during a wait'(trial) {
    const group = await trial.subscribe({ backoff: fixed('1s') }, ORDERED);
    const names = ['a-1', 'a-2'];
    await group.publish(names);
    const first = await group.consume(fail);
    await group.started('a-1', 2);
    await first.stop();
    await group.consume(fail);
    await group.ended(names.length);

    expectOrder(group.runs, names);
    for (const name of names) expect(group.runsOf(name).length).toBeGreaterThanOrEqual(3);
    expect(await group.deadNames()).toEqual(names);
  },

  async "redrives each key's dead letters in order, moments after they were first sent"(trial) {
    const group = await trial.subscribe({}, ORDERED);
    const names = interleaved(2, 4);
    let repaired = false;
    await group.publish(names);
    await group.consume((_name, _context, { key }) => (repaired ? expect(key).toMatch(/^k[01]$/) : refuse()));
    await group.ended(names.length);
    repaired = true;
    expect(await group.deadLetters.redrive()).toMatchObject({ moved: names.length, complete: true });
    await group.ended(2 * names.length);

    expectOrder(group.runs.slice(names.length), names);
    expect(await group.list()).toEqual([]);
  },
};
