// Writes the tarball of `redeliver`, and one of each package by itself, to the folder given or else to tarballs/.
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { assembleScoped, assembleSingle, packageNames, writeManifest } from './assemble.mjs';
import { manifestOf, root, run } from './run.mjs';

const destination = process.argv[2] ? resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : join(root, 'tarballs');
const stage = mkdtempSync(join(tmpdir(), 'redeliver-pack-'));
process.on('exit', () => rmSync(stage, { recursive: true }));

const single = join(stage, 'redeliver');
await assembleSingle(join(single, 'dist'));
// It is already built, so installing it runs nothing.
const { scripts, devDependencies, packageManager, ...manifest } = manifestOf(root);
writeManifest(single, manifest);
for (const file of ['README.md', 'LICENSE']) cpSync(join(root, file), join(single, file));
for (const name of packageNames) await assembleScoped(name, join(stage, name));

mkdirSync(destination, { recursive: true });
const folders = ['redeliver', ...packageNames].map((name) => `"${join(stage, name)}"`);
run(`npm pack --pack-destination "${destination}" ${folders.join(' ')}`);
console.log(`The tarballs are in ${destination}`);
