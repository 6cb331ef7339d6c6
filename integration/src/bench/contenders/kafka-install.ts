// The fastest Kafka clients are large and need Node 24, so the benchmark installs them into the user's cache.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, createEnv, download, install, requirePrograms, withProgress } from '@redeliver/brokers/internal';

const RECIPE = {
  dependencies: { '@platformatic/kafka': '2.15.0', '@confluentinc/kafka-javascript': '1.11.1' },
  conda: ['librdkafka=2.14'],
};

/** Resolves to the folder whose `node_modules` has both clients. */
export function installClients(): Promise<string> {
  return cached('kafka-clients', RECIPE, (dir) => withProgress('Installing Kafka clients', () => fill(dir)));
}

async function fill(dir: string): Promise<void> {
  requirePrograms("Building Confluent's Kafka client", ['g++', 'micromamba']);
  await writeFile(join(dir, 'package.json'), JSON.stringify({ dependencies: RECIPE.dependencies }));
  const [node] = await Promise.all([
    download('node-24', { conda: ['nodejs=24'] }),
    createEnv(dir, RECIPE.conda),
    install(dir, 'npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund']),
  ]);
  const client = join(dir, 'node_modules/@confluentinc/kafka-javascript');
  const lib = join(dir, 'env/lib');
  const includes = [
    client,
    join(dir, 'node_modules/nan'),
    join(dir, 'env/include/librdkafka'),
    join(node, 'env/include/node'),
    join(node, 'env/include'),
  ];
  const all = (await readdir(join(client, 'src'))).filter((name) => name.endsWith('.cc'));
  const sources = [...new Set(['common.cc', ...all])];
  // As one unit, Node's headers are compiled once instead of eleven times. common.cc specialises templates, so it is first.
  await writeFile(join(client, 'src/all.cc'), sources.map((name) => `#include "${name}"\n`).join(''));
  await mkdir(join(client, 'build'));
  await install(join(client, 'src'), 'g++', [
    ...['-shared', '-fPIC', '-O2', '-w', '-std=gnu++20', ...includes.map((path) => `-I${path}`), 'all.cc'],
    ...[`-L${lib}`, `-Wl,-rpath,${lib}`, '-lrdkafka++', '-lrdkafka'],
    ...['-o', join(client, 'build/confluent-kafka-javascript.node')],
  ]);
}
