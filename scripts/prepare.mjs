// Builds dist/, the single package that `npm install <git URL>` gives. It holds the workspace's packages as they are, in a
// node_modules of its own where they find each other and one core, and an entry point for each of the root's exports.
import { cpSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, manifestOf, root } from './run.mjs';

// npm also runs this after an install in the repository itself: in a checkout, and in its own clone before it packs that.
const { INIT_CWD = root, npm_command } = process.env;
if (npm_command !== 'pack' && join(realpathSync(INIT_CWD), '/').startsWith(root)) process.exit(0);

const { bin, exports } = manifestOf(root);
const dist = join(root, 'dist');
const entries = Object.entries(exports).map(([path, files]) => ({
  files,
  target: { '.': 'core', './driver': 'core/driver' }[path] ?? path.slice(2),
}));
const names = ['cli', ...entries.map(({ target }) => target).filter((target) => !target.includes('/'))];

const filters = names.map((name) => `--filter=@redeliver/${name}...`).join(' ');
install(`--filter=redeliver ${filters}`);
build(filters);

rmSync(dist, { recursive: true, force: true });
for (const name of names) {
  const from = join(root, 'packages', name);
  for (const path of ['package.json', ...manifestOf(from).files]) {
    cpSync(join(from, path), join(dist, 'node_modules', '@redeliver', name, path), { recursive: true });
  }
}
for (const { files, target } of entries) {
  for (const file of Object.values(files)) writeFileSync(join(root, file), `export * from '@redeliver/${target}';\n`);
}
const command = "#!/usr/bin/env node\nimport { main } from '@redeliver/cli';\n\nawait main();\n";
writeFileSync(join(root, bin.redeliver), command, { mode: 0o755 });
