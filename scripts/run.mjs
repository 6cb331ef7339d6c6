import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} folder */
export const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/**
 * Runs a command in the root, showing its output only if it fails.
 * @param {string} command
 */
export function run(command) {
  const PATH = join(root, 'node_modules', '.bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, TURBO_TELEMETRY_DISABLED: '1' };
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, env, shell: true, encoding: 'utf8' });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n"${command}" failed.`);
  process.exit(status ?? 1);
}

/** @param {string} [filters] Flags that pick some of the packages, here and in `build`. */
export function install(filters = '') {
  const flags = '--frozen-lockfile --prod=false --config.confirmModulesPurge=false';
  run(`npx --yes ${manifestOf(root).packageManager} install ${flags} ${filters}`);
}

export function build(filters = '') {
  run(`turbo run build --output-logs=errors-only ${filters}`);
}
