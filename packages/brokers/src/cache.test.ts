import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { cached, cachePath } from './cache.ts';

beforeEach(async () => {
  const root = await mkdtemp(join(tmpdir(), 'cache-'));
  vi.stubEnv('XDG_CACHE_HOME', root);
  return () => rm(root, { recursive: true });
});

const writing = (text) => vi.fn((dir) => writeFile(join(dir, 'file'), text));
const read = (dir) => readFile(join(dir, 'file'), 'utf8');

it('fills once for each recipe', async () => {
  const fill = writing('one');
  await Promise.all([cached('a', 1, fill), cached('a', 1, fill)]);
  expect(await read(await cached('a', 1, fill))).toBe('one');
  expect(fill).toHaveBeenCalledOnce();
  expect(await read(await cached('a', 2, writing('two')))).toBe('two');
});

it('keeps nothing of a fill that fails, and tries again', async () => {
  const failing = (dir) => writing('half')(dir).then(() => Promise.reject(new Error('offline')));
  await expect(cached('a', 1, failing)).rejects.toThrow('offline');
  expect(await readdir(dirname(cachePath('a', 1)))).toEqual([]);
  expect(await read(await cached('a', 1, writing('whole')))).toBe('whole');
});

it('hides an unfinished fill from another process, and agrees with it on one folder', async () => {
  vi.resetModules();
  const other = await import('./cache.ts');
  let theirs = '';
  const ours = await cached('a', 1, async (dir) => {
    await writing('slow')(dir);
    theirs = await other.cached('a', 1, writing('fast'));
  });
  expect(ours).toBe(theirs);
  expect(await read(ours)).toBe('fast');
});

it('clears away what a killed fill left long ago', async () => {
  const leftover = `${cachePath('a', 1)}.killed`;
  await mkdir(leftover, { recursive: true });
  await utimes(leftover, 0, 0);
  await cached('a', 1, writing('whole'));
  expect(existsSync(leftover)).toBe(false);
});

it('fills again when the folder was deleted by hand', async () => {
  await rm(await cached('a', 1, writing('first')), { recursive: true });
  expect(await read(await cached('a', 1, writing('second')))).toBe('second');
});
