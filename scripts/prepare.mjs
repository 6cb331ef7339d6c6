// Builds dist/ when a package manager installs this repository from its git URL. npm runs it as `prepare`. pnpm runs it as
// `prepack`, since the workspace's ignoreScripts keeps it from running `prepare`.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, root } from './run.mjs';

// npm also runs this after an install in the repository itself: in a checkout, and in its own clone before it packs that.
const { INIT_CWD = root, npm_command } = process.env;
if (npm_command !== 'pack' && join(realpathSync(INIT_CWD), '/').startsWith(root)) process.exit(0);

const packages = '--filter="./packages/*"';
install(`--filter=redeliver ${packages}`);
build(packages);
// It needs what has only now been installed.
const { assembleSingle } = await import('./assemble.mjs');
await assembleSingle(join(root, 'dist'));
