import { execFile } from 'node:child_process';
import { copyFile, mkdir, readdir, readlink, rename } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { cached, createEnv, install, requirePrograms, withProgress } from '@redeliver/brokers/internal';

/**
 * Gives pulsar-client the native binary that its install script would have, since the workspace runs no install
 * scripts. It tries the client's own download, and builds the binary where that fails. Does nothing the second time.
 * The client is the one that the file `importer` would load.
 */
export async function ensurePulsarClient(importer: string = import.meta.url): Promise<void> {
  const manifest = createRequire(importer).resolve('pulsar-client/package.json');
  const node = (...args: string[]) =>
    promisify(execFile)(process.execPath, args, { cwd: dirname(manifest), timeout: 120_000 });
  // The script fails unless the binary loads, and writes the root certificates that every client reads.
  const finish = () => node('GenCertFile.js');
  const download = () =>
    node(createRequire(manifest).resolve('@mapbox/node-pre-gyp/bin/node-pre-gyp'), 'install', '--update-binary');
  await node('-e', "require('./'); fs.accessSync('src/cert.pem')").catch(() =>
    withProgress('Installing pulsar-client', () =>
      download()
        .then(finish)
        .catch(() => build(manifest).then(finish)),
    ),
  );
}

async function build(manifest: string): Promise<void> {
  const recipe = { client: createRequire(manifest)(manifest).version, packages: ['libpulsar=4.1', 'patchelf'] };
  const built = await cached('pulsar-client', recipe, (dir) => compile(manifest, dir, recipe.packages));
  const target = join(dirname(manifest), 'lib', 'binding', 'pulsar.node');
  await mkdir(dirname(target), { recursive: true });
  await copyFile(join(built, 'pulsar.node'), `${target}.${process.pid}`);
  await rename(`${target}.${process.pid}`, target);
}

async function compile(manifest: string, dir: string, packages: readonly string[]): Promise<void> {
  const client = dirname(manifest);
  requirePrograms("pulsar-client's binary could not be downloaded, and building it", ['g++', 'micromamba']);
  await createEnv(dir, packages);

  // Node has already loaded the system's libstdc++.so.6, which may be too old for libpulsar. Asked for by its full
  // name, conda's loads beside it. The library is replaced, not edited, as it is a hard link into conda's own cache.
  const lib = join(dir, 'env', 'lib');
  const newer = await readlink(join(lib, 'libstdc++.so.6'));
  const patch = ['--replace-needed', 'libstdc++.so.6', newer, '--output', 'patched.so', join(lib, 'libpulsar.so')];
  await install(dir, join(dir, 'env', 'bin', 'patchelf'), patch);
  await rename(join(dir, 'patched.so'), join(lib, 'libpulsar.so'));

  const sources = (await readdir(join(client, 'src'))).filter((name) => name.endsWith('.cc'));
  const includes = [
    join(dir, 'env', 'include'),
    dirname(createRequire(manifest).resolve('node-addon-api')),
    join(dirname(process.execPath), '..', 'include', 'node'),
  ];
  await install(join(client, 'src'), 'g++', [
    ...'-shared -fPIC -O2 -std=gnu++17 -fvisibility=hidden -DNAPI_VERSION=4 -DNODE_GYP_MODULE_NAME=pulsar'.split(' '),
    ...includes.map((path) => `-I${path}`),
    ...sources,
    ...[`-L${lib}`, `-Wl,-rpath,${lib}`, '-lpulsar', '-o', join(dir, 'pulsar.node')],
  ]);
}
