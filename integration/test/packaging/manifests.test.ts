import { expect, it } from 'vitest';
import { read } from '../docs/manual.ts';
import { CLIENTS, manifestOf, modulesOf, packageNames, rootManifest } from './manifests.ts';

it('has the single package allow the versions that each of its parts allows', () => {
  const peers = packageNames.flatMap((name) => Object.entries(manifestOf(name).peerDependencies ?? {}));
  // A project's own vitest must not stand in the way of an install.
  const wanted = peers.filter(([name]) => !name.startsWith('@redeliver/') && name !== 'vitest');
  expect(Object.entries(rootManifest.peerDependencies)).toEqual(expect.arrayContaining(wanted));
});

it('has the single package force no client on anyone', () => {
  const peers = Object.keys(rootManifest.peerDependencies);
  expect(peers).toEqual(expect.arrayContaining(CLIENTS));
  expect(rootManifest.peerDependenciesMeta).toEqual(
    Object.fromEntries(peers.map((name) => [name, { optional: true }])),
  );
});

it('exports every library from the single package, as the installation page says', () => {
  const libraries = packageNames
    .filter((name) => name !== 'cli')
    .flatMap((name) => modulesOf(manifestOf(name)))
    .filter((module) => !module.endsWith('/internal'))
    .map((module) => module.replace(/^@redeliver(\/core\b)?/, 'redeliver'));
  const modules = modulesOf(rootManifest);
  expect(modules.toSorted()).toEqual(libraries.sort());
  for (const module of modules) expect(read('docs/installing.md')).toContain(`\`${module}\``);
});

it('tells a TypeScript that does not read `exports` where the same types are', () => {
  const subpaths = Object.entries(rootManifest.exports).filter(([path]) => path !== '.');
  const types = subpaths.map(([path, file]) => [path.slice(2), [file.replace(/js$/, 'd.ts')]]);
  expect(rootManifest.typesVersions['*']).toEqual(Object.fromEntries(types));
});

it('releases everything under one version', () => {
  expect(new Set(packageNames.map((name) => manifestOf(name).version))).toEqual(new Set([rootManifest.version]));
});
