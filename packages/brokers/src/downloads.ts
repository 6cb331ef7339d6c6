import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, cachePath } from './cache.ts';
import { type Jars, pom } from './pom.ts';
import { install } from './programs.ts';
import { withProgress } from './progress.ts';

/** Jars from Maven, which land in `lib/`, or packages from conda-forge, which land in `env/`. */
export type Download = Jars | { readonly conda: readonly string[] };

/** The programs that `download` would run: none, once it is cached. */
export function downloaders(name: string, what: Download): string[] {
  if (existsSync(cachePath(name, what))) return [];
  return ['conda' in what ? 'micromamba' : 'mvn'];
}

/** Returns the cache folder with these files. The user's own Maven and conda settings choose the mirrors. */
export function download(name: string, what: Download): Promise<string> {
  return cached(name, what, (dir) =>
    withProgress(`Downloading ${name}`, () => ('conda' in what ? createEnv(dir, what.conda) : copyJars(dir, what))),
  );
}

export function createEnv(dir: string, packages: readonly string[]): Promise<void> {
  const flags = ['--yes', '--prefix', join(dir, 'env'), '--override-channels', '--channel', 'conda-forge'];
  return install(dir, 'micromamba', ['create', ...flags, ...packages]);
}

async function copyJars(dir: string, jars: Jars): Promise<void> {
  // Maven's shared repository is not safe for two runs at once, so each has its own.
  const repository = join(dir, 'repository');
  await writeFile(join(dir, 'pom.xml'), pom(jars));
  await install(dir, 'mvn', [
    '--batch-mode',
    '--quiet',
    `-Dmaven.repo.local=${repository}`,
    '-DincludeScope=runtime',
    '-DoutputDirectory=lib',
    'dependency:copy-dependencies',
  ]);
  await rm(repository, { recursive: true });
}
