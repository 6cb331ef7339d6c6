import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { startBroker, startBrokers } from './start-broker.ts';

afterEach(() => vi.unstubAllEnvs());

const coded = (code, text) => ({ code, message: expect.stringContaining(text) });

it.each(['kafak', 'constructor', undefined])('refuses the name %s and lists the choices', async (name) => {
  await expect(startBroker(name)).rejects.toMatchObject(
    coded('UNKNOWN_BROKER', 'sqs, rabbitmq, kafka, rocketmq, pulsar'),
  );
});

it.each([
  ['kafka', { setings: {} }, "no option 'setings'"],
  ['kafka', { tokenAuth: true }, "no option 'tokenAuth'"],
  ['kafka', { runner: 'docker' }, "runner is 'docker'"],
  ['kafka', { startTimeoutMs: Number.NaN }, 'startTimeoutMs is NaN'],
  ['kafka', { files: { 'a/../../b': '' } }, "outside the broker's folder"],
  ['kafka', { nodes: '3' }, "nodes is '3'"],
  ['kafka', { nodes: 0 }, 'nodes is 0'],
  ['sqs', { nodes: 2 }, 'cannot run as a cluster'],
  ['kafka', { ports: ['controller'] }, 'other than plaintext, controller'],
])('refuses %s with %o', async (name, options, text) => {
  await expect(startBroker(name, { runner: 'process', ...options })).rejects.toMatchObject(
    coded('INVALID_OPTION', text),
  );
});

it('names the variable when that holds the unknown runner', async () => {
  vi.stubEnv('REDELIVER_RUNNER', 'podman');
  await expect(startBroker('sqs')).rejects.toMatchObject(coded('INVALID_OPTION', "REDELIVER_RUNNER is 'podman'"));
});

it('says in one error all that must be installed', async () => {
  const empty = await mkdtemp(join(tmpdir(), 'empty-'));
  onTestFinished(() => rm(empty, { recursive: true }));
  vi.stubEnv('PATH', empty);
  vi.stubEnv('XDG_CACHE_HOME', empty);

  await expect(startBrokers(['kafka', 'rocketmq', 'rabbitmq'], { runner: 'process' })).rejects.toMatchObject(
    coded('MISSING_PREREQUISITE', 'Install a JDK (17 or later), Maven, and micromamba.'),
  );
});
