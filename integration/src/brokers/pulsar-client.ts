import { execFile } from 'node:child_process';
import { copyFile, mkdir, readdir, readlink, rename } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { cached, createEnv, install, requirePrograms, withProgress } from '@redeliver/brokers/internal';

const manifest = createRequire(import.meta.url).resolve('pulsar-client/package.json');
const client = dirname(manifest);
const fromClient = createRequire(manifest);
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { cwd: client, timeout: 120_000 });

/**
 * Gives pulsar-client the native binary that its install script would have, since the workspace runs no install
 * scripts. It tries the client's own download, and builds the binary where that fails. Does nothing the second time.
 */
export async function ensurePulsarClient(): Promise<void> {
  // The script fails unless the binary loads, and writes the root certificates that every client reads.
  const finish = () => node('GenCertFile.js');
  const download = () =>
    node(fromClient.resolve('@mapbox/node-pre-gyp/bin/node-pre-gyp'), 'install', '--update-binary');
  await node('-e', "require('./'); fs.accessSync('src/cert.pem')").catch(() =>
    withProgress('Installing pulsar-client', () =>
      download()
        .then(finish)
        .catch(() => build().then(finish)),
    ),
  );
}

async function build(): Promise<void> {
  const recipe = { client: fromClient(manifest).version, packages: ['libpulsar=4.1', 'patchelf'] };
  const built = await cached('pulsar-client', recipe, (dir) => compile(dir, recipe.packages));
  const target = join(client, 'lib', 'binding', 'pulsar.node');
  await mkdir(dirname(target), { recursive: true });
  await copyFile(join(built, 'pulsar.node'), `${target}.${process.pid}`);
  await rename(`${target}.${process.pid}`, target);
}

async function compile(dir: string, packages: readonly string[]): Promise<void> {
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
    dirname(fromClient.resolve('node-addon-api')),
    join(dirname(process.execPath), '..', 'include', 'node'),
  ];
  await install(join(client, 'src'), 'g++', [
    ...'-shared -fPIC -O2 -std=gnu++17 -fvisibility=hidden -DNAPI_VERSION=4 -DNODE_GYP_MODULE_NAME=pulsar'.split(' '),
    ...includes.map((path) => `-I${path}`),
    ...sources,
    ...[`-L${lib}`, `-Wl,-rpath,${lib}`, '-lpulsar', '-o', join(dir, 'pulsar.node')],
  ]);
}
