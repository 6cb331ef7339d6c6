import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { withJsonLines } from './input.ts';
import { writeAtomically } from './output.ts';

let dir: string;
let path: string;
beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), 'redeliver-files-'));
  path = join(dir, 'letters.jsonl');
});
afterEach(() => rm(dir, { recursive: true }));

const { signal } = new AbortController();

it.each([
  [JSON.stringify({ v: 1 }, null, 2), /^Line 1: This is pretty-printed JSON/],
  ['{}\n\n{"v":', /^Line 3: /],
  ['{}\r\r{"v":', /^Line 3: /],
  [JSON.stringify([{ v: 1 }, { v: 2 }], null, 2), /^Line 1: This is a JSON array.*jq -c '\.\[\]'/],
  ['[{"v":1},\n{"v":2}]', /^Line 1: This is a JSON array/],
  ['[{"v":1},{"v":2}]\n', /^Line 1: This is a JSON array.*--body-file/],
])('uses nothing of a file with a broken line', async (text, message) => {
  await writeFile(path, text);
  const use = vi.fn();
  await expect(withJsonLines(path, JSON.parse, signal, use)).rejects.toThrow(message);
  expect(use).not.toHaveBeenCalled();
});

it('says why a path cannot be read', async () => {
  await expect(withJsonLines(path, JSON.parse, signal, vi.fn())).rejects.toThrow('there is no such file');
  await expect(withJsonLines(dir, JSON.parse, signal, vi.fn())).rejects.toThrow('it is a directory');
});

it('keeps the old file, and leaves no other, when writing is cut short', async () => {
  await writeFile(path, 'old');
  async function* lines() {
    yield 'new\n';
    throw new Error('cut');
  }
  await expect(writeAtomically(path, lines(), { overwrite: true, isComplete: () => true })).rejects.toThrow('cut');
  expect(await readdir(dir)).toEqual(['letters.jsonl']);
  expect(await readFile(path, 'utf8')).toBe('old');
});

it('does not replace a file that appeared while it was writing', async () => {
  async function* lines() {
    await writeFile(path, 'theirs');
    yield 'ours\n';
  }
  await expect(writeAtomically(path, lines(), { overwrite: false, isComplete: () => true })).rejects.toThrow('--force');
  expect(await readFile(path, 'utf8')).toBe('theirs');
});
