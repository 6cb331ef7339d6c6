import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { download } from '@redeliver/brokers/internal';
import { expect } from 'vitest';
import { blocksOf, FIRST_OUTPUT, firstExample, root, run, tokensOf } from '../docs/manual.ts';
import { uniqueName } from '../harnesses.ts';

export const INSTALL_MS = 900_000;

/** The oldest that the packages allow, and the newest with long-term support. */
export const NODES = ['20.19', '24'];

export const nodeAt = async (version: string) =>
  join(await download(`node-${version}`, { conda: [`nodejs=${version}`] }), 'env/bin/node');

/** The shell blocks of the installation page. */
export const [PACK, LIST_LETTERS, BUNDLE, FROM_GIT, FROM_PARTS] = blocksOf('docs/installing.md', 'sh');

/** The second cell of the page's table row whose first cell is `first`. */
function cellAfter(first: string): string {
  const rows = tokensOf('docs/installing.md', 'table').flatMap((table) => table.rows);
  return rows.find(([cell]) => cell.text.split(', ').includes(first))[1].text.replaceAll('`', '');
}

/** The page's command for a package manager, with the clients that the page names for these brokers. */
export const installCommand = (manager: string, ...brokers: string[]) =>
  [manager, ...brokers.map((name) => `\`redeliver/${name}\``)].map(cellAfter).join(' ');

export const tool = (name: string) => join(root, 'node_modules/.bin', name);

/** A user's empty project, where nothing of the checkout can be found. */
export async function emptyProject() {
  const dir = await mkdtemp(join(tmpdir(), 'redeliver-user-'));
  await writeFile(join(dir, 'package.json'), '{ "private": true }');
  async function succeed(program: string, ...args: string[]): Promise<string> {
    // pnpm starts vitest with a NODE_PATH that leads to every package of the checkout.
    const { code, stdout, stderr } = await run(
      dir,
      'env',
      ['-u', 'NODE_PATH', program, ...args],
      AbortSignal.timeout(INSTALL_MS),
    );
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  }
  const shell = (script: string, variables: Record<string, string> = {}) =>
    succeed('env', ...Object.entries(variables).map((pair) => pair.join('=')), 'sh', '-ec', script);

  return {
    dir,
    succeed,
    shell,
    write: (name: string, text: string) => writeFile(join(dir, name), text),
    has: (name: string) => existsSync(join(dir, 'node_modules', name)),
    remove: () => rm(dir, { recursive: true }),

    /** Both ways must give the very same exports. */
    async expectToLoad(node: string, modules: string[]) {
      const script = `
        const assert = require('node:assert');
        (async () => {
          for (const name of process.argv.slice(1)) {
            const imported = await import(name);
            const required = require(name);
            assert.ok(Object.keys(required).length > 0, name);
            for (const key in required) assert.equal(imported[key], required[key], name + ' ' + key);
          }
        })();`;
      await succeed(node, '-e', script, ...modules);
    },

    /** "A first run" of the installation page, and the same file through the type checker. */
    async expectFirstRun(node: string, url: string, renameImports = (code: string) => code) {
      const source = uniqueName('orders');
      const code = renameImports(firstExample('rabbitmq', url)).replaceAll('orders', source);
      await Promise.all(['first.mjs', 'first.mts'].map((name) => writeFile(join(dir, name), code)));
      expect(await succeed(node, 'first.mjs')).toBe(FIRST_OUTPUT);
      expect(await shell(LIST_LETTERS.replace('orders', source), { REDELIVER_URL: url })).toContain('card declined');
      const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
      await succeed(tool('tsc'), '--noEmit', '--module', 'nodenext', ...types, 'first.mts');
    },
  };
}

export type Project = Awaited<ReturnType<typeof emptyProject>>;
