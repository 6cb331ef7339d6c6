// Turns a built workspace package into the form in which it is shipped.
//
// A library becomes CommonJS, which `import`, `require`, Jest and every setting of TypeScript can load. There is no second
// copy as an ES module, so a process that does both has one RetryableError. Small dependencies are compiled in, so that
// the single package installs nothing for the brokers that its user does not have.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'rolldown';
import { manifestOf, root } from './run.mjs';

/** The command loads its user's config with `import()`, and the suite needs vitest, which cannot be required. */
const ES_MODULES = ['cli', 'conformance'];

/**
 * In a bundle that is an ES module, esbuild's stand-in for `require` throws unless there is a global one to call. The
 * brokers' clients are CommonJS and need it for Node's own modules. Anywhere else this does nothing.
 */
const REQUIRE_IN_BUNDLES = `try { require('node:os'); } catch {
  globalThis.require ??= process.getBuiltinModule('node:module').createRequire(process.argv[1] ?? process.execPath);
}`;

const { dependencies, peerDependencies } = manifestOf(root);

/**
 * Whether a module is left for the user's package manager to supply.
 * @param {string} id
 */
export const isExternal = (id) =>
  isBuiltin(id) ||
  id.startsWith('@redeliver/') ||
  Object.keys({ ...dependencies, ...peerDependencies }).some((name) => id === name || id.startsWith(`${name}/`));

/**
 * Writes the package's files to `to`, and resolves to their module type.
 * @param {string} name
 * @param {string} to
 */
export async function compile(name, to) {
  const from = join(root, 'packages', name);
  const dist = join(from, 'dist');
  const { files, exports } = manifestOf(from);
  const isModule = ES_MODULES.includes(name);
  const sources = readdirSync(join(from, 'src'), { recursive: true, encoding: 'utf8' });
  // tsc never deletes what it made of a source that has since gone, so this goes by the sources.
  const stems = sources
    .map((file) => join(dist, file.replace(/\.ts$/, '')))
    .filter((stem) => existsSync(`${stem}.js.map`));

  /** @param {string} path */
  const isWanted = (path) => {
    const [, stem, ending] = /^(.*?)(\.d\.ts|\.js|\.js\.map)$/.exec(path) ?? [];
    return !stem || !existsSync(`${stem}.js.map`) || (ending === '.d.ts' && stems.includes(stem));
  };
  for (const path of files) cpSync(join(from, path), join(to, path), { recursive: true, filter: isWanted });

  const { output } = await build({
    input: isModule
      ? stems.map((stem) => `${stem}.js`)
      : Object.values(exports).map((entry) => join(from, entry.default)),
    platform: 'node',
    external: isExternal,
    plugins: [{ name: 'source maps of tsc', load: (id) => (id.startsWith(dist) ? withSourceMap(id) : null) }],
    output: {
      dir: join(to, 'dist'),
      format: isModule ? 'esm' : 'cjs',
      preserveModules: true,
      preserveModulesRoot: dist,
      // Package managers leave out or rearrange a folder called node_modules.
      entryFileNames: ({ name }) => `${name.replace(/^.*node_modules\//, 'vendor/')}.js`,
      intro: ({ isEntry }) => (isEntry && !isModule ? REQUIRE_IN_BUNDLES : ''),
      strict: !isModule,
      exports: 'named',
      // Jest cannot run import().
      dynamicImportInCjs: false,
      sourcemap: true,
    },
  });
  writeNotices(
    output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : [])),
    to,
  );
  return isModule ? 'module' : 'commonjs';
}

/** @param {string} file */
const withSourceMap = (file) => ({ code: readFileSync(file, 'utf8'), map: readFileSync(`${file}.map`, 'utf8') });

/**
 * The licences of what was compiled in.
 * @param {string[]} modules
 * @param {string} to
 */
function writeNotices(modules, to) {
  const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
      '\n\n',
    );
  });
  if (notices.length > 0) writeFileSync(join(to, 'dist', 'THIRD-PARTY-NOTICES'), notices.join('\n\n---\n\n'));
}
