import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { consume, toExportLine } from '@redeliver/core';
import { describe, it } from 'vitest';
import { jsonLines, letter, letters, until, withLetters } from './fixture.ts';

const AS_IF_AT_A_TERMINAL = ['--import', 'data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true'];

describe.concurrent('dlq', () => {
  it('sends no escape code or bidi control to the terminal, and no forged row', async (context) => {
    const text = 'a\x1b[2J\x9b1m\u202e\r\nb';
    const error = { name: text, code: text, message: text, stack: text, causes: [{ name: text, message: text }] };
    const content = { body: Buffer.from(text), key: text, headers: { [text]: text } };
    const { run, flags } = await withLetters(context, [letter(text, { error }, content)]);
    for (const command of ['list', 'show', 'summary', 'summary --json']) {
      const { code, stdout } = await run(`dlq ${command} ${flags}`);
      context.expect(code).toBe(0);
      context.expect(stdout).toContain('a\\u001b[');
      context.expect(stdout).toMatch(/^[ -~\n]*$/);
      context.expect(stdout).not.toMatch(/^b/m);
    }
  });

  it('exits with 4 above --max, and for an id that is not there', async (context) => {
    const { run, flags } = await withLetters(context, letters(3));
    const over = await run(`dlq summary ${flags} --message connect --max 2`);
    context.expect(over.code).toBe(4);
    context.expect(over.stdout).toMatch(/3 +\w+ +exhausted +Error +ECONNREFUSED +connect failed for #/);
    const shown = await run(`dlq show ${flags} --id order-1 --id order-9 --json`);
    context.expect(jsonLines(shown.stdout)).toMatchObject([{ id: 'order-1' }]);
    context.expect(shown).toMatchObject({ code: 4, stderr: context.expect.stringContaining('--id order-9.') });
  });

  it('does not pass a check on the letters that --limit let it read', async (context) => {
    const { run, flags } = await withLetters(context, [...letters(2), letter('old', { failedAt: 1.7e12 })]);
    const codeOf = async (more: string) => (await run(`dlq summary ${flags} ${more}`)).code;
    context.expect(await codeOf('--limit 2 --max 2')).toBe(3);
    context.expect(await codeOf('--limit 2 --max-age 1h')).toBe(3);
    context.expect(await codeOf('--limit 2 --max 1')).toBe(4);
    context.expect(await codeOf('--limit 4 --max 3')).toBe(0);
  });

  it('purges nothing without a yes, and then only what it asked about', async (context) => {
    const { run, start, flags, store, ids } = await withLetters(context, letters(2));
    context.expect(await run(`dlq purge ${flags}`, 'y\n')).toMatchObject({ code: 2, stdout: '' });
    const answer = async (text: string, meanwhile = async () => {}) => {
      const { child, output, ended } = start(`dlq purge ${flags}`, AS_IF_AT_A_TERMINAL);
      await until(() => output.stderr.includes('Delete 2 dead letters'));
      await meanwhile();
      child.stdin.write(text);
      return ended;
    };
    context.expect(await answer('\n')).toMatchObject({ code: 130, stdout: '' });
    context
      .expect(await answer('y\n', async () => void (await store.import([letter('late')]))))
      .toMatchObject({ code: 0 });
    context.expect(await ids()).toEqual(['late']);
  });

  it('reports what it had redriven at Ctrl-C, and leaves the rest', async (context) => {
    const { start, flags, counts, ids } = await withLetters(context, letters(1000));
    const { child, ended } = start(`dlq redrive ${flags} --rate 5 --json`);
    await until(async () => (await counts()).backlog > 0);
    child.kill('SIGINT');
    const { code, stdout } = await ended;
    const { moved, complete } = JSON.parse(stdout);
    context.expect({ code, complete }).toEqual({ code: 130, complete: false });
    context.expect(await ids()).toHaveLength(1000 - moved);
    context.expect((await counts()).backlog).toBe(moved);
  });

  it('stops at a dead canary, and counts reaching --limit as done', async (context) => {
    const { run, flags, broker, subscription, ids } = await withLetters(context, letters(4));
    const consumer = await consume(broker, { ...subscription, handle: () => Promise.reject(new Error('still down')) });
    const stopped = await run(`dlq redrive ${flags} --canary 1 --json`);
    context.expect(stopped.code).toBe(4);
    context.expect(JSON.parse(stopped.stdout)).toMatchObject({ moved: 1, deadCanaries: ['order-0'] });
    await consumer.stop();
    context.expect(await run(`dlq redrive ${flags} --limit 3`)).toMatchObject({ code: 0, stderr: '' });
    context.expect(await ids()).toHaveLength(1);
  });

  it('selects by key and text, reports status, and fails on an old letter', async (context) => {
    const { expect } = context;
    const old = letter('old', { failedAt: Date.now() - 7_200_000 }, { key: 'k1' });
    const { run, flags } = await withLetters(context, [old, ...letters(2)]);
    const [status, byKey, byText, aged, young] = [
      await run(`status ${flags} --json`),
      await run(`dlq list ${flags} --key k1 --json`),
      await run(`dlq purge ${flags} --text order-1 --dry-run --json`),
      await run(`dlq summary ${flags} --max-age 1h`),
      await run(`dlq summary ${flags} --max-age 3h`),
    ];
    expect(JSON.parse(status.stdout)).toMatchObject({ backlog: 0, waiting: 0, deadLetters: 3 });
    expect(JSON.parse(status.stdout).oldestAgeMs).toBeGreaterThanOrEqual(7_200_000);
    expect([JSON.parse(byKey.stdout).id, JSON.parse(byText.stdout).purged]).toEqual(['old', 1]);
    expect([aged.code, young.code]).toEqual([4, 0]);
  });

  it('ends quietly when its reader closes the pipe, and hides no letter', async (context) => {
    const { start, flags, ids } = await withLetters(context, letters(300, { body: Buffer.alloc(10_000, 'x') }));
    for (const [command, code] of Object.entries({ 'list --json': 0, export: 141 })) {
      const { child, ended } = start(`dlq ${command} ${flags}`);
      child.stdout.once('data', () => child.stdout.destroy());
      context.expect(await ended).toMatchObject({ code, stderr: '' });
    }
    context.expect(await ids()).toHaveLength(300);
  });

  it('says that a listing is partial, and does not give such an export its name', async (context) => {
    const { run, flags, store, dir } = await withLetters(context, letters(500));
    const otherReader = store.list()[Symbol.asyncIterator]();
    await otherReader.next();
    const { code, stderr } = await run(`dlq export ${flags} --file all.jsonl`);
    await otherReader.return?.();
    context.expect(code).toBe(3);
    context.expect(stderr).toContain('The listing is partial.');
    const files = (await readdir(dir)).filter((name) => name.startsWith('all'));
    context.expect(files).toEqual([context.expect.stringMatching(/\.partial$/)]);
  });

  it('replaces a file only with --force', async (context) => {
    const { run, flags, write, dir } = await withLetters(context, letters(2));
    const path = join(dir, 'all.jsonl');
    await write('all.jsonl', 'precious');
    context.expect(await run(`dlq export ${flags} --file all.jsonl`)).toMatchObject({ code: 2 });
    context.expect(await readFile(path, 'utf8')).toBe('precious');
    context.expect(await run(`dlq export ${flags} --file all.jsonl --force`)).toMatchObject({ code: 0 });
    context.expect(jsonLines(await readFile(path, 'utf8'))).toMatchObject([{ id: 'order-0' }, { id: 'order-1' }]);
    context.expect((await stat(path)).mode & 0o777).toBe(0o600);
  });

  it('names a broken line before it sends anything, and imports what PowerShell saved', async (context) => {
    const { run, flags, ids, write } = await withLetters(context, []);
    const lines = letters(1500).map(toExportLine);
    const broken = await run(`dlq import ${flags}`, [...lines, '{"v":1,'].join('\n'));
    context.expect(broken).toMatchObject({ code: 2, stderr: context.expect.stringContaining('Line 1501: ') });
    await write('saved.jsonl', Buffer.from(`\ufeff${lines[0]}\r\n\r\n${lines[1]}`, 'utf16le'));
    context.expect(await run(`dlq import ${flags} --file saved.jsonl`)).toMatchObject({ code: 0 });
    context.expect(await ids()).toEqual(['order-0', 'order-1']);
  });
});
