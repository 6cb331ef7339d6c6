import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type MarkedToken, marked } from 'marked';
import type { TestContext } from 'vitest';

export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const read = (path: string) => readFileSync(join(root, path), 'utf8');

/** Every Markdown file, from the repository's root. */
export const pages = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '*.md'], { cwd: root })
  .toString()
  .split('\n')
  .filter((page) => page && existsSync(join(root, page)));

export function tokensOf<T extends MarkedToken['type']>(page: string, ...types: T[]) {
  const found: Extract<MarkedToken, { type: T }>[] = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

export const blocksOf = (page: string, language: string) =>
  tokensOf(page, 'code').flatMap(({ lang, text }) => (lang === language ? [text] : []));

/** The README's first example, on another broker. Without `url` it is the memory broker. */
export function firstExample(name: string, url?: string): string {
  const [example = ''] = blocksOf('README.md', 'ts');
  const lines = /^import \{ memory \} from .*\n\nconst broker = memory\(.*$/m;
  if (!lines.test(example)) throw new Error('The first example no longer makes its broker in one place.');
  const broker = `import { ${name} } from 'redeliver/${name}';\nconst broker = ${name}(${url ? JSON.stringify(url) : ''});`;
  return example.replace(lines, () => broker);
}

export const FIRST_OUTPUT = 'order-1, attempt 1\norder-1, attempt 2\ndead letter: non-retryable, card declined\n';

/** Resolves however the program ends. */
export function run(cwd: string, program: string, args: string[], signal?: AbortSignal) {
  const env = { ...process.env, AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(program, args, { cwd, env, signal }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );
}

/** Lays out `redeliver` in a node_modules folder, as entry points that pass on the workspace's built packages. */
export async function linkRedeliver(modules: string): Promise<void> {
  const entries = { '.': 'core', './driver': 'core/driver' };
  for (const name of readdirSync(join(root, 'packages'))) {
    for (const path of Object.keys(JSON.parse(read(`packages/${name}/package.json`)).exports)) {
      entries[`./${name}${path.slice(1)}`] = name + path.slice(1);
    }
  }
  const dir = join(modules, 'redeliver');
  await mkdir(dir, { recursive: true });
  await symlink(join(root, 'integration/node_modules/@redeliver'), join(modules, '@redeliver'));
  const exports = {};
  for (const [path, target] of Object.entries(entries)) {
    const file = target.replace('/', '-');
    exports[path] = `./${file}.js`;
    for (const ending of ['js', 'd.ts']) {
      await writeFile(join(dir, `${file}.${ending}`), `export * from '@redeliver/${target}';`);
    }
  }
  await writeFile(join(dir, 'package.json'), JSON.stringify({ type: 'module', exports }));
}

/** A folder whose modules can import `redeliver`, and whatever the tests can. */
export async function sandbox({ onTestFinished }: TestContext): Promise<string> {
  const outer = await mkdtemp(join(tmpdir(), 'redeliver-manual-'));
  onTestFinished(() => rm(outer, { recursive: true }));
  const dir = join(outer, 'tests', 'project');
  await linkRedeliver(join(dir, 'node_modules'));
  await symlink(join(root, 'node_modules'), join(outer, 'node_modules'));
  await symlink(join(root, 'integration/node_modules'), join(outer, 'tests', 'node_modules'));
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }');
  return dir;
}
