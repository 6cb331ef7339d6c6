// It packs a fresh clone, as a user would, so it tests what has been committed.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { root } from '../docs/manual.ts';
import { CLIENTS, manifestOf, modulesOf, packageNames, rootManifest } from './manifests.ts';
import { emptyProject, FROM_TARBALLS, INSTALL_MS, NODES, nodeAt } from './project.ts';

const [clone, oneDriver, everything] = await Promise.all([emptyProject(), emptyProject(), emptyProject()]);
const CLONE = join(clone.dir, 'redeliver');
const tarballOf = (name: string) => join(CLONE, `tarballs/redeliver-${name}-${rootManifest.version}.tgz`);
const tool = (name: string) => join(root, 'node_modules/.bin', name);

beforeAll(async () => {
  await clone.succeed('git', 'clone', root, CLONE);
  await oneDriver.shell(FROM_TARBALLS, { CLONE });
  await everything.succeed('npm', 'install', '--ignore-scripts', ...packageNames.map(tarballOf));
  await Promise.all(NODES.map(nodeAt));
}, INSTALL_MS);

afterAll(() => Promise.all([clone, oneDriver, everything].map((project) => project.remove())));

describe.for(packageNames)('the tarball of %s', (name) => {
  it('has its README, licence, types and source maps, and no tests', async () => {
    const files = (await clone.succeed('tar', '-tzf', tarballOf(name))).split('\n').map((path) => path.slice(8));
    expect(files).toEqual(expect.arrayContaining(['README.md', 'LICENSE', 'dist/index.d.ts', 'dist/index.js.map']));
    expect(files.filter((file) => /^src\/|\.test\./.test(file))).toEqual([]);
    const map = await readFile(join(everything.dir, 'node_modules/@redeliver', name, 'dist/index.js.map'), 'utf8');
    expect(JSON.parse(map).sourcesContent).toEqual([expect.stringContaining('export')]);
  });

  it('is clean under publint and attw', async () => {
    await clone.succeed(tool('publint'), '--strict', tarballOf(name));
    await clone.succeed(tool('attw'), '--profile', 'esm-only', tarballOf(name));
  });
});

it("installs one driver with no other broker's client", () => {
  expect(CLIENTS.filter((client) => existsSync(join(oneDriver.dir, 'node_modules', client)))).toEqual(['amqplib']);
});

describe.for(NODES)('on Node %s', (version) => {
  it('loads every package by import and by require', async () => {
    await everything.expectToLoad(await nodeAt(version), packageNames.map(manifestOf).flatMap(modulesOf));
  });

  it('runs the first example', async () => {
    await oneDriver.expectFirstRun(await nodeAt(version), inject('brokers').rabbitmq, (code) =>
      code.replace("'redeliver'", "'@redeliver/core'").replace("'redeliver/", "'@redeliver/"),
    );
  });
});
