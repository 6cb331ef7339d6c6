// Installs the workspace if the lockfile has changed, then builds it. It imports only Node's own modules,
// because in a fresh clone nothing else is there yet.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const lockfile = join(root, 'pnpm-lock.yaml');
const installed = join(root, 'node_modules', '.installed-lock.yaml');

/**
 * Runs a command, showing its output only if it fails.
 * @param {string} command
 */
function run(command) {
  const PATH = join(root, 'node_modules', '.bin') + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, TURBO_TELEMETRY_DISABLED: '1' };
  const { status, stdout, stderr } = spawnSync(command, { cwd: root, env, shell: true, encoding: 'utf8' });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n"${command}" failed.`);
  process.exit(status ?? 1);
}

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lockfile))) {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  console.error('Installing dependencies…');
  run(`npx --yes ${packageManager} install --frozen-lockfile --config.confirmModulesPurge=false`);
  copyFileSync(lockfile, installed);
}
run('turbo run build --output-logs=errors-only');
