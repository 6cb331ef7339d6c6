// Writes a tarball of each built package to the folder given, or else to tarballs/.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run } from './run.mjs';

/**
 * tsc never deletes what it made of a source that has since gone.
 * @param {string} folder
 */
function removeOrphans(folder) {
  for (const file of readdirSync(join(folder, 'dist'), { recursive: true, encoding: 'utf8' })) {
    const [, stem] = /^(.*)\.js\.map$/.exec(file) ?? [];
    if (!stem || existsSync(join(folder, 'src', `${stem}.ts`))) continue;
    for (const ending of ['.js', '.js.map', '.d.ts']) rmSync(join(folder, 'dist', stem + ending), { force: true });
  }
}

const destination = process.argv[2] ? resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : join(root, 'tarballs');

for (const name of readdirSync(join(root, 'packages'))) removeOrphans(join(root, 'packages', name));
// pnpm puts versions in place of `workspace:^`, and adds the licence.
run(`pnpm --filter "./packages/*" pack --pack-destination "${destination}"`);
console.log(`The tarballs are in ${destination}`);
