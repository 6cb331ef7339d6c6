import { createRequire } from 'node:module';
import { join } from 'node:path';
import { brokerNames } from '@redeliver/brokers';
import { cached, install, withProgress } from '@redeliver/brokers/internal';
import { ensurePulsarClient } from '../../src/brokers/pulsar-client.ts';
import { root } from '../docs/manual.ts';

/** The first release. Every later one must start on what it provisioned and stored. */
const COMMIT = 'c4c81ca';

/** Builds that release from the repository's history, once for each machine. */
async function build(dir: string): Promise<void> {
  await install(root, 'git', ['archive', '--output', join(dir, 'source.tar'), COMMIT]).catch((cause) => {
    throw new Error(`This clone lacks the commit ${COMMIT}. Run "git fetch --unshallow".`, { cause });
  });
  await install(dir, 'tar', ['-xf', 'source.tar']);
  const drivers = brokerNames.map((name) => `--filter=@redeliver/${name}...`).join(' ');
  const script = `
    import { build, install } from './scripts/run.mjs';
    install('--filter=redeliver ${drivers}');
    build('${drivers}');`;
  await install(dir, process.execPath, ['--input-type=module', '--eval', script]);
}

export async function oldRelease() {
  const dir = await cached('release', COMMIT, (into) => withProgress(`Building ${COMMIT}`, () => build(into)));
  const fileOf = (name: string, entry = 'index') => join(dir, 'packages', name, 'dist', `${entry}.js`);
  await ensurePulsarClient(fileOf('pulsar'));
  // Through import(), vitest would give these files today's core.
  const load = (name: string) => createRequire(import.meta.url)(fileOf(name));
  return { ...load('core'), connect: (name: string, url: string) => load(name)[name](url), fileOf };
}
