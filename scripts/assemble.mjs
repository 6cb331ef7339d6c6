// Lays out what users install: the single package `redeliver`, and each workspace package by itself.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { compile, isExternal } from './compile.mjs';
import { manifestOf, root } from './run.mjs';

export const packageNames = readdirSync(join(root, 'packages'));

/**
 * @param {string} folder
 * @param {object} manifest
 */
export const writeManifest = (folder, manifest) =>
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);

/**
 * The dist/ of the single package: a folder for each package, which reach each other by relative paths.
 * @param {string} dist
 */
export async function assembleSingle(dist) {
  rmSync(dist, { recursive: true, force: true });
  const { version } = manifestOf(root);
  for (const name of packageNames) {
    writeManifest(join(dist, name), { version, type: await compile(name, join(dist, name)) });
  }
  // tsc wraps the argument of an import() that is computed in a call to __rewriteRelativeImportExtension.
  const sibling =
    /(?<=(?:from |import |import\(|require\(|ImportExtension\()["'`])@redeliver\/([^/"'`]+)(?:\/([\w-]+))?/g;
  for (const file of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    if (!/\.(js|d\.ts)$/.test(file)) continue;
    const path = join(dist, file);
    const up = relative(dirname(path), dist).replaceAll(sep, posix.sep);
    const code = readFileSync(path, 'utf8');
    writeFileSync(
      path,
      code.replace(sibling, (_, name, entry = 'index') => `${up}/${name}/dist/${entry}.js`),
    );
  }
}

/**
 * One package as `@redeliver/<name>`.
 * @param {string} name
 * @param {string} to
 */
export async function assembleScoped(name, to) {
  const from = join(root, 'packages', name);
  const type = await compile(name, to);
  const { scripts, devDependencies, dependencies = {}, peerDependencies = {}, ...manifest } = manifestOf(from);
  /** @param {string} id */
  const isOurs = (id) => id.startsWith('@redeliver/');
  // As optional peers, our packages find the user's one core, and no package manager asks a registry for them.
  const ours = Object.keys({ ...dependencies, ...peerDependencies }).filter(isOurs);
  const subpaths = Object.entries(manifest.exports).filter(([path]) => path !== '.');
  writeManifest(to, {
    ...manifest,
    type,
    // For TypeScript's `module: commonjs`, which does not read `exports`.
    typesVersions: { '*': Object.fromEntries(subpaths.map(([path, { types }]) => [path.slice(2), [types]])) },
    dependencies: Object.fromEntries(Object.entries(dependencies).filter(([id]) => isExternal(id) && !isOurs(id))),
    peerDependencies: { ...peerDependencies, ...Object.fromEntries(ours.map((id) => [id, `^${manifest.version}`])) },
    peerDependenciesMeta: {
      ...manifest.peerDependenciesMeta,
      ...Object.fromEntries(ours.map((id) => [id, { optional: true }])),
    },
  });
  cpSync(join(from, 'README.md'), join(to, 'README.md'));
  cpSync(join(root, 'LICENSE'), join(to, 'LICENSE'));
}
