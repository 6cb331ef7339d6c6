// Installs the workspace if the lockfile has changed, then builds it. These scripts import only Node's own modules,
// because in a fresh clone nothing else is there yet.
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, root } from './run.mjs';

const lockfile = join(root, 'pnpm-lock.yaml');
const installed = join(root, 'node_modules', '.installed-lock.yaml');

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lockfile))) {
  console.error('Installing dependencies…');
  install();
  copyFileSync(lockfile, installed);
}
build();
