// npm clones the repository, so this tests what has been committed.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, it, onTestFinished } from 'vitest';
import { root } from '../docs/manual.ts';
import { CLIENTS } from './manifests.ts';
import { emptyProject, FROM_GIT, INSTALL_MS } from './project.ts';

it('installs from the git URL without any client, and runs', { timeout: INSTALL_MS }, async () => {
  const project = await emptyProject();
  onTestFinished(project.remove);
  await project.shell(FROM_GIT, { REPOSITORY: `git+${pathToFileURL(join(root, '.git'))}` });

  expect([...CLIENTS, '@grpc/grpc-js', 'testcontainers'].filter(project.has)).toEqual([]);
  await project.expectFirstRun(process.execPath, inject('brokers').rabbitmq);
});
