// It packs a fresh clone, as a user would, so it tests what has been committed.
import { copyFile, mkdir, readdir, readFile, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, vi } from 'vitest';
import { FIRST_OUTPUT, firstExample, root } from '../docs/manual.ts';
import { uniqueName } from '../harnesses.ts';
import { CLIENTS, manifestOf, modulesOf, packageNames, rootManifest } from './manifests.ts';
import { consumer, lambda, lambdaRuntime, nestSpec } from './programs.ts';
import {
  BUNDLE,
  emptyProject,
  FROM_PARTS,
  INSTALL_MS,
  installCommand,
  NODES,
  nodeAt,
  PACK,
  type Project,
  tool,
} from './project.ts';

vi.setConfig({ testTimeout: INSTALL_MS, hookTimeout: INSTALL_MS });
const urls = inject('brokers');
const projects: Project[] = [];
const TARBALL = `redeliver-${rootManifest.version}.tgz`;
let CLONE: string;
const tarballOf = (name: string) => join(CLONE, `tarballs/redeliver-${name}-${rootManifest.version}.tgz`);

async function newProject() {
  const project = await emptyProject();
  projects.push(project);
  return project;
}

/** What the manual's first block leaves in a project, without packing again. */
async function vendor(project: Project) {
  await mkdir(join(project.dir, 'vendor'));
  await copyFile(join(CLONE, 'tarballs', TARBALL), join(project.dir, 'vendor', TARBALL));
  return project;
}

let first: Project;
beforeAll(async () => {
  CLONE = join((await newProject()).dir, 'redeliver');
  first = await newProject();
  await first.succeed('git', 'clone', root, CLONE);
  await first.shell(`${PACK}\n${installCommand('npm')}`, { CLONE });
});

afterAll(() => Promise.all(projects.map((project) => project.remove())));

describe('an ES module project', () => {
  it('gets nothing for other brokers, and no script', async () => {
    const { packages } = JSON.parse(await readFile(join(first.dir, 'package-lock.json'), 'utf8'));
    const installed = Object.keys(packages).map((path) => path.replace('node_modules/', ''));
    expect(installed.sort()).toEqual(['', '@standard-schema/spec', 'redeliver']);
    expect(packages['node_modules/redeliver'].hasInstallScript).toBeUndefined();
  });

  it.for(NODES)('runs the first example on Node %s, after an install without scripts', async (version) => {
    await first.succeed('npm', 'ci', '--ignore-scripts');
    await first.expectFirstRun(await nodeAt(version), urls.rabbitmq);
  });

  it('starts a real broker, and names what containers need', async () => {
    const program = `
      import { startBroker } from 'redeliver/brokers';
      await startBroker('sqs', { runner: 'container' }).catch(({ message }) => console.log(message));
      const broker = await startBroker('rocketmq', { runner: 'process' });
      console.log(broker.url);
      await broker.stop();`;
    const output = await first.succeed('node', '--input-type=module', '-e', program);
    expect(output).toMatch(/need the package testcontainers.*\nrocketmq:\/\/127/);
  });

  it.for([
    ['pnpm', tool('pnpm'), 'node'],
    ['Yarn', 'npx --yes yarn@1.22.22', 'node'],
    ['Yarn', 'npx --yes --package @yarnpkg/cli-dist@4.19.0 yarn', 'yarn node'],
  ])('installs with %s, as %s', async ([manager, program, node]) => {
    const project = await vendor(await newProject());
    await project.write(
      'first.mjs',
      firstExample('rabbitmq', urls.rabbitmq).replaceAll('orders', uniqueName('orders')),
    );
    const registry = (await project.succeed('npm', 'config', 'get', 'registry')).trim();
    // Yarn 4 does not read npm's settings.
    const yarn = {
      YARN_NPM_REGISTRY_SERVER: registry,
      YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
      YARN_ENABLE_TELEMETRY: 'false',
      // Yarn 1 would install an earlier tarball of the same name from its cache.
      YARN_CACHE_FOLDER: join(project.dir, 'cache'),
    };
    await project.shell(installCommand(manager).replace(/^\w+/, program), yarn);
    expect(await project.shell(`${node.replace('yarn', program)} first.mjs`, yarn)).toBe(FIRST_OUTPUT);
  });
});

it('retries and dead-letters under Jest in a stock CommonJS NestJS project that has amqplib 0.10', async () => {
  const project = await newProject();
  await rm(join(project.dir, 'package.json'));
  await project.shell('npx --yes @nestjs/cli@10 new app --directory . --strict --skip-git --skip-install -p npm');
  await (await vendor(project)).shell(`npm pkg set dependencies.amqplib=0.10.9 && ${installCommand('npm')}`);
  await project.write('src/billing.spec.ts', nestSpec(urls.rabbitmq, uniqueName('orders')));

  expect(await project.shell('npx jest --version')).toMatch(/^29\./);
  await project.shell('npm test -- --runInBand');
  // Nest's own end-to-end test does not compile as node16.
  await project.shell('rm -r test && npx tsc --noEmit --incremental false --module node16 --moduleResolution node16');
});

describe('with every client', () => {
  let project: Project;
  const run = (command: string, name: string) =>
    project.shell(command, { URL: urls[name], SOURCE: uniqueName('bundled') });

  beforeAll(async () => {
    project = await vendor(await newProject());
    const install = installCommand('npm', 'sqs', 'kafka', 'rocketmq', 'pulsar', 'otel', 'conformance');
    // The newest NestJS is an ES module.
    await project.shell(`${install} esbuild @nestjs/common @nestjs/core --ignore-scripts`);
  });

  it.for(NODES)('loads every entry point by import and by require on Node %s', async (version) => {
    const modules = modulesOf(rootManifest).filter((module) => module !== 'redeliver/conformance');
    await project.expectToLoad(await nodeAt(version), modules);
  });

  it('runs a scenario of the conformance suite', async () => {
    await mkdir(join(project.dir, 'own'));
    const example = join(root, 'integration/src/own-driver');
    for (const file of await readdir(example)) {
      const code = await readFile(join(example, file), 'utf8');
      await project.write(`own/${file}`, code.replace(/'@redeliver(\/core)?/g, "'redeliver"));
    }
    expect(await project.shell('npx vitest run own -t "Attempts are exact"', { NO_COLOR: '1' })).toMatch(
      /Tests +\d+ passed/,
    );
  });

  it('bundles a Lambda that retries and dead-letters', async () => {
    await project.write('handler.mjs', lambda);
    await project.write('runtime.mjs', lambdaRuntime);
    await project.shell(BUNDLE);
    expect(await run('node runtime.mjs', 'sqs')).toBe('2 TimeoutError\n');
  });

  it.for(['sqs', 'rabbitmq', 'kafka', 'rocketmq', 'pulsar'])(
    'bundles a consumer on %s, in both formats',
    async (name) => {
      const { dir } = await newProject();
      if (name === 'pulsar') {
        await mkdir(join(dir, 'node_modules'));
        await symlink(join(root, 'integration/node_modules/pulsar-client'), join(dir, 'node_modules/pulsar-client'));
      }
      await project.write('handler.mjs', consumer(name));
      const outputs = Object.entries({ esm: 'mjs', cjs: 'cjs' }).map(async ([format, ending]) => {
        // Away from the project, where it can find no package.
        const file = join(dir, `consumer.${ending}`);
        const flags = `--format=${format} --outfile=${file} ${name === 'pulsar' ? '--external:pulsar-client' : ''}`;
        await project.shell(BUNDLE.replace(/--format.*/, flags));
        return run(`cd ${dirname(file)} && node ${file}`, name);
      });
      expect(await Promise.all(outputs)).toEqual(['2 TimeoutError\n', '2 TimeoutError\n']);
    },
  );
});

describe('one package at a time', () => {
  const toScoped = (code: string) =>
    code.replace("'redeliver'", "'@redeliver/core'").replace("'redeliver/", "'@redeliver/");

  it.for(['npm install', `${tool('pnpm')} add`])(
    "runs the first example after %s, with no other broker's client",
    async (add) => {
      const project = await newProject();
      await project.shell(FROM_PARTS.replace('npm install', add), { CLONE });
      expect(CLIENTS.filter(project.has)).toEqual([]);
      await project.expectFirstRun(process.execPath, urls.rabbitmq, toScoped);
    },
  );

  it('loads every library by import and by require', async () => {
    const project = await newProject();
    const libraries = packageNames.filter((name) => name !== 'conformance');
    await project.succeed(
      'npm',
      'install',
      '--ignore-scripts',
      '@nestjs/common',
      '@nestjs/core',
      ...libraries.map(tarballOf),
    );
    await project.expectToLoad(process.execPath, libraries.map(manifestOf).flatMap(modulesOf));
  });
});

describe('each tarball', () => {
  it.for(['', ...packageNames])(
    'of redeliver %s has its README, licence and source maps, and is clean under publint',
    async (name) => {
      const tarball = name ? tarballOf(name) : join(CLONE, 'tarballs', TARBALL);
      const files = (await first.succeed('tar', '-tzf', tarball)).split('\n').map((path) => path.slice(8));
      expect(files).toEqual(expect.arrayContaining(['README.md', 'LICENSE', expect.stringMatching(/\.js\.map$/)]));
      expect(files.filter((file) => /^src\/|\.test\./.test(file))).toEqual([]);
      await first.succeed(tool('publint'), '--strict', tarball);
    },
  );

  it('has types that resolve under every setting of TypeScript', async () => {
    const esModules = ['--exclude-entrypoints', 'conformance', 'conformance/proxy'];
    await first.succeed(tool('attw'), join(CLONE, 'tarballs', TARBALL), ...esModules);
    await first.succeed(tool('attw'), tarballOf('core'));
  });
});
