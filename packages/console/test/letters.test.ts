import { consume, fromExportLine, NonRetryableError } from '@redeliver/core';
import { describe, expect, it, vi } from 'vitest';
import { Snapshot } from '../src/snapshot.ts';
import { billing, letter, numbered, rig } from './rig.ts';

describe('the view', () => {
  it('reads the broker once, however often the page is opened', async () => {
    const { broker, call, run } = await rig(numbered(3));
    const open = async () => {
      await run('follow', { opened: true, showsLetters: true });
      for (const path of ['overview', 'findings', 'letters', 'rows?offset=0&limit=9']) await call(path);
    };
    await open();
    const calls = [];
    broker.faults.intercept((name, apply) => calls.push(name) && apply());
    await open();
    expect(calls).not.toContain('dead-letters');
    await run('scan');
    expect(calls).toContain('dead-letters');
  });

  it('shows rows while the scan goes on, and starts no second pass', async () => {
    const { broker, call, idle } = await rig(numbered(2000));
    let release = () => {};
    const held = new Promise((resolve) => (release = resolve));
    broker.faults.intercept(async (_, apply) => {
      if ((await call('status')).letters > 0) await held;
      return apply();
    });
    await call('scan', {});
    await vi.waitUntil(async () => (await call('rows?offset=0&limit=5')).length === 5, 20_000);
    const { view, letters } = await call('status');
    expect(await call('scan', {})).toMatchObject({ code: 'BUSY' });
    expect(await call('purge', { view, letters: {}, count: letters })).toMatchObject({ code: 'BUSY' });
    release();
    expect(await idle()).toMatchObject({ letters: 2000 });
  });

  it('groups by error, and filters', async () => {
    const late = letter('x', { message: 'declined (card)', reason: 'non-retryable', failedAt: 1.7e12 + 9e6 });
    const { call, run } = await rig([...numbered(3), late]);
    await run('scan');
    const { groups, histogram } = await call('letters');
    expect(groups).toMatchObject([{ pattern: 'order # failed', count: 3 }, { count: 1 }]);
    expect(histogram.counts.filter(Boolean)).toEqual([3, 1]);
    for (const filter of ['search=D (C', 'reason=non-retryable', `since=${1.7e12 + 1}`, `error=${groups[1].id}`]) {
      expect(await call(`rows?offset=0&limit=9&${filter}`)).toMatchObject([{ id: 'x' }]);
    }
  });

  it('says that it is behind while letters are being chosen, and otherwise catches up', async () => {
    const { run, letters } = await rig(numbered(3));
    await run('scan');
    await letters.import([letter('new')]);
    expect(await run('follow', { opened: true, hold: true })).toMatchObject({ letters: 3, behind: true });
    expect(await run('follow')).toMatchObject({ letters: 4, behind: false });
  });

  it('is kept when the broker is down', async () => {
    const { broker, run } = await rig(numbered(3));
    await run('scan');
    broker.faults.down();
    expect(await run('scan')).toMatchObject({ letters: 3, scan: { problem: { code: 'BROKER_UNREACHABLE' } } });
  });

  it('keeps whole letters only while there is room', () => {
    const snapshot = new Snapshot({ budget: 1000 });
    for (const id of ['a', 'b']) snapshot.add(letter(id, { body: 'x'.repeat(1000) }));
    expect(snapshot.rows.map(({ ref, preview }) => [snapshot.letterOf(ref)?.id, preview.length])).toEqual([
      ['a', 256],
      [undefined, 256],
    ]);
  });

  it('reads a large letter from the broker only when asked, and exports all of it', async () => {
    const body = 'x'.repeat(2 ** 21);
    const { call, send, run } = await rig([letter('large', { body })]);
    const { view } = await run('scan');
    const [{ ref }] = await call('rows?offset=0&limit=1');
    expect(await call(`letter?ref=${ref}`)).toMatchObject({ code: 'NOT_KEPT' });
    expect(await call('letter', { ref })).toMatchObject({ size: body.length });
    const file = await (await send('export', { view, letters: [ref], count: 1 })).text();
    expect(fromExportLine(file).text() === body).toBe(true);
  });
});

describe('an action', () => {
  it.each(['purge', 'redrive'])('%s takes what was seen, and nothing that came later', async (action) => {
    const { letters, run, left } = await rig(numbered(3));
    const { view } = await run('scan');
    await letters.import([letter('new'), letter('m1', { redrives: 1 })]);
    const status = await run(action, { view, letters: {}, count: 3 });
    expect(status).toMatchObject({ letters: 0, action: { state: 'done', done: 3 } });
    expect(await left()).toEqual(['new', 'm1']);
  });

  it('is refused if the number or the view is not the one that was confirmed', async () => {
    const { call, run, left } = await rig(numbered(3));
    const { view } = await run('scan');
    expect(await call('purge', { view, letters: {}, count: 2 })).toMatchObject({ code: 'VIEW_CHANGED' });
    await run('scan');
    expect(await call('purge', { view, letters: {}, count: 3 })).toMatchObject({ code: 'VIEW_CHANGED' });
    expect(await left()).toHaveLength(3);
  });

  it('counts both copies of a letter that the broker holds twice', async () => {
    const { call, run } = await rig([letter('a'), letter('a'), letter('b')]);
    const { view } = await run('scan');
    const [{ ref }] = await call('rows?offset=0&limit=1');
    expect(await call('count', { view, letters: [ref] })).toMatchObject({ count: 2 });
  });

  it('moves nothing in a dry run', async () => {
    const { run, left } = await rig(numbered(3));
    const { view } = await run('scan');
    const status = await run('redrive', { view, letters: {}, count: 3, dryRun: true });
    expect(status).toMatchObject({ view, letters: 3, action: { kind: 'dry-run', done: 3 } });
    expect(await left()).toHaveLength(3);
  });

  it('can be cancelled, and then shows what is left', async () => {
    const { call, run, left } = await rig(numbered(500));
    await call('redrive', { view: (await run('scan')).view, letters: {}, count: 500, rate: 2 });
    await vi.waitUntil(async () => (await call('status')).action.done > 0, 20_000);
    await call('cancel', { job: 'an earlier one' });
    const { id, state } = (await call('status')).action;
    expect(state).toBe('running');
    const { action, letters } = await run('cancel', { job: id });
    expect([action.state, letters + action.done]).toEqual(['cancelled', 500]);
    expect(await left()).toHaveLength(letters);
  });

  it('stops when a canary dies', async () => {
    const { broker, run } = await rig(numbered(5));
    await consume(broker, { ...billing, handle: () => Promise.reject(new NonRetryableError('still broken')) });
    const status = await run('redrive', { view: (await run('scan')).view, letters: {}, count: 5, canary: 1 });
    expect(status).toMatchObject({ letters: 5, action: { done: 1, deadCanaries: 1 } });
  });

  it('sends an edited body with the same id and headers, and removes the original', async () => {
    const { broker, call, run, left } = await rig(numbered(2));
    const handled = [];
    await consume(broker, { ...billing, handle: (it) => void handled.push([it.id, it.text(), it.headers.tenant]) });
    await run('scan');
    const [{ ref }] = await call('rows?offset=0&limit=1');
    await run('edit', { ref, body: 'mended' });
    await broker.advance();
    expect(handled).toEqual([['m0', 'mended', 'acme']]);
    expect(await left()).toEqual(['m1']);
  });

  it('keeps the original when the edited message cannot be sent', async () => {
    const { broker, call, run, left } = await rig(numbered(1));
    await run('scan');
    const [{ ref }] = await call('rows?offset=0&limit=1');
    broker.internals().driver.send = async (_, messages) => messages.map(() => ({ status: 'refused', cause: 'no' }));
    expect(await run('edit', { ref, body: 'mended' })).toMatchObject({ letters: 1, action: { done: 0, failed: 1 } });
    expect(await left()).toEqual(['m0']);
  });

  it('catches up when an export or an edit finds that its letters have gone', async () => {
    const { call, send, run, idle, letters } = await rig(numbered(3));
    const { view } = await run('scan');
    const [, { ref }] = await call('rows?offset=0&limit=3');
    await letters.purge({ where: { ids: 'm0' } });
    const file = await (await send('export', { view, letters: {}, count: 3 })).text();
    expect(
      file
        .trim()
        .split('\n')
        .map((line) => fromExportLine(line).id),
    ).toEqual(['m1', 'm2']);
    expect(await idle()).toMatchObject({ letters: 2, action: { done: 2, total: 3 } });
    await letters.purge({ where: { ids: 'm1' } });
    expect(await run('edit', { ref, body: 'mended' })).toMatchObject({ letters: 1, action: { done: 0 } });
    expect(await run('follow', { opened: true })).toMatchObject({ counts: { value: { backlog: 0 } } });
  });

  it('ends an export that nobody reads, when it is cancelled', async () => {
    const { call, send, run } = await rig(numbered(500));
    await send('export', { view: (await run('scan')).view, letters: {}, count: 500 });
    expect(await run('cancel', { job: (await call('status')).action.id })).toMatchObject({
      action: { state: 'cancelled', done: 0 },
    });
  });

  it('ends an export that the browser abandons', async () => {
    const { send, run, idle } = await rig(numbered(500));
    const file = await send('export', { view: (await run('scan')).view, letters: {}, count: 500 });
    await file.body.cancel();
    expect(await idle()).toMatchObject({ action: { state: 'cancelled' } });
  });
});
