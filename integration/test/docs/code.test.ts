import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { brokerNames } from '@redeliver/brokers';
import * as core from '@redeliver/core';
import { expect, inject, it } from 'vitest';
import { unpack } from '../../../packages/core/src/envelope/unpack.ts';
import { uniqueName } from '../harnesses.ts';
import { blocksOf, FIRST_OUTPUT, firstExample, pages, read, root, run, sandbox } from './manual.ts';

const AS_IN_NEST = { experimentalDecorators: true, erasableSyntaxOnly: false };

it('compiles every TypeScript block, and the examples, against the built packages', async (context) => {
  const dir = await sandbox(context);
  const snippets = pages.flatMap((page) => blocksOf(page, 'ts').map((code, index) => ({ page, code, index })));
  expect(snippets.length).toBeGreaterThan(20);
  for (const { page, code, index } of snippets) {
    // Blank lines go first and the import last, so that tsc names the page's own line.
    const above = read(page).split(code, 1).join().replace(/[^\n]/g, '');
    const unbound = Object.keys(core).filter((name) => !new RegExp(`^import .*\\b${name}\\b`, 'm').test(code));
    const names = /from '(redeliver|@redeliver\/core)'/.test(code) ? [] : unbound;
    const file = join(dir, `${page}.${index}.ts`);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, `${above}${code}\nimport { ${names} } from '@redeliver/core';\n`);
  }
  await copyFile(new URL('prelude.d.ts', import.meta.url), join(dir, 'prelude.d.ts'));
  await cp(join(root, 'integration/examples'), join(dir, 'examples'), { recursive: true });
  const compilerOptions = { noEmit: true, declaration: false, rootDir: '.', ...AS_IN_NEST };
  const config = { extends: join(root, 'tsconfig.base.json'), compilerOptions, include: ['.'], exclude: [] };
  await writeFile(join(dir, 'tsconfig.json'), JSON.stringify(config));

  const { code, stdout } = await run(dir, join(root, 'node_modules/.bin/tsc'), [], context.signal);
  expect(code, stdout).toBe(0);
});

it.concurrent.for(['memory', ...brokerNames])('runs the first example on %s', async (name, context) => {
  const dir = await sandbox(context);
  // Brokers that stay up between runs may still hold what an earlier one left.
  const source = process.env.REDELIVER_URLS ? uniqueName('orders') : 'orders';
  await writeFile(join(dir, 'first.js'), firstExample(name, inject('brokers')[name]).replaceAll('orders', source));
  const ended = await run(dir, process.execPath, ['first.js'], context.signal);
  // What `doctor` would warn of on a stock broker is printed too.
  const stderr = ended.stderr.replace(/^\(.*(RedeliverWarning|--trace-warnings).*\n/gm, '');
  context.expect({ ...ended, stderr }).toEqual({ code: 0, stdout: FIRST_OUTPUT, stderr: '' });
});

it('opens the samples of the stored formats', () => {
  const [envelope, line, ...others] = blocksOf('docs/formats.md', 'json').map((sample) => JSON.parse(sample));
  expect(others).toEqual([]);

  const { content, state } = unpack({ body: Buffer.from('/w=='), headers: {}, envelope: JSON.stringify(envelope) });
  expect(state).toEqual(envelope.state);
  expect(content.id).toBe(envelope.id);
  expect(content.body).toEqual(Buffer.of(0xff));
  expect(content.headers).toEqual({ signature: Buffer.of(0x00, 0xff) });

  expect(JSON.parse(core.toExportLine(core.fromExportLine(JSON.stringify(line))))).toEqual(line);
});

it.for(pages)('names only scripts and test files that exist, in %s', (page) => {
  const text = read(page);
  const { scripts } = JSON.parse(read('package.json'));
  const named = [...text.matchAll(/npm run (?:-s )?([\w:-]+)/g)].map(([, name]) => name);
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
  const files = [...text.matchAll(/vitest run ([\w./-]+\.ts)/g)].map(([, file]) => file);
  expect(files.filter((file) => !existsSync(join(root, file)))).toEqual([]);
});
