// npm clones the repository, so this tests what has been committed.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { root } from '../docs/manual.ts';
import { CLIENTS, modulesOf, rootManifest } from './manifests.ts';
import { emptyProject, FROM_GIT, INSTALL_MS, NODES, nodeAt } from './project.ts';

const project = await emptyProject();
const modules = join(project.dir, 'node_modules');

beforeAll(async () => {
  await project.shell(FROM_GIT, { REPOSITORY: `git+${pathToFileURL(join(root, '.git'))}` });
  await Promise.all(NODES.map(nodeAt));
}, INSTALL_MS);

afterAll(project.remove);

it('installs one core, and only the client that was asked for', async () => {
  const files = await readdir(modules, { recursive: true });
  expect(files.filter((file) => file.endsWith('@redeliver/core'))).toHaveLength(1);
  expect(CLIENTS.filter((client) => existsSync(join(modules, client)))).toEqual(['amqplib']);
});

it.for(NODES)('runs the first example on Node %s', async (version) => {
  await project.expectFirstRun(await nodeAt(version), inject('brokers').rabbitmq);
});

describe('with every client', () => {
  beforeAll(async () => {
    const peers = Object.entries(rootManifest.peerDependencies).map((pair) => pair.join('@'));
    await project.succeed('npm', 'install', '--ignore-scripts', ...peers);
  }, INSTALL_MS);

  it.for(NODES)('loads every entry point by import and by require on Node %s', async (version) => {
    await project.expectToLoad(await nodeAt(version), modulesOf(rootManifest));
  });
});
