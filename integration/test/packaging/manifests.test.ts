import { expect, it } from 'vitest';
import { read } from '../docs/manual.ts';
import { CLIENTS, manifestOf, modulesOf, packageNames, rootManifest } from './manifests.ts';

const forTests = ['brokers', 'conformance'];
const included = packageNames.filter((name) => !forTests.includes(name));

it.for(['dependencies', 'peerDependencies'])('gives the root package the %s of those that it holds', (field) => {
  const wanted = included
    .flatMap((name) => Object.entries(manifestOf(name)[field] ?? {}))
    .filter(([name]) => !name.startsWith('@redeliver/'));
  expect(new Set(Object.entries(rootManifest[field]).map(String))).toEqual(new Set(wanted.map(String)));
});

it('has the root package force no client on anyone', () => {
  const peers = Object.keys(rootManifest.peerDependencies);
  expect(peers).toEqual(expect.arrayContaining(CLIENTS));
  expect(rootManifest.peerDependenciesMeta).toEqual(
    Object.fromEntries(peers.map((name) => [name, { optional: true }])),
  );
});

it('exports every library from the root package, as the installation page says', () => {
  const libraries = included.filter((name) => !['core', 'cli'].includes(name)).map((name) => `redeliver/${name}`);
  const modules = modulesOf(rootManifest);
  expect(modules.toSorted()).toEqual(['redeliver', 'redeliver/driver', ...libraries].sort());
  for (const module of modules) expect(read('docs/installing.md')).toContain(`| \`${module}\` |`);
});

it('releases everything under one version', () => {
  expect(new Set(packageNames.map((name) => manifestOf(name).version))).toEqual(new Set([rootManifest.version]));
});
