import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { doctor, plan, provision, publish, type Subscription } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { expect, it, onTestFinished } from 'vitest';
import { bareSqs } from './bare.ts';
import { conda, DUMMY_AWS, startMoto } from './moto.ts';

const providerFor = (endpoint: string) => `terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true

  endpoints {
    sqs = "${endpoint}"
  }
}
`;

it('sqs: OpenTofu accepts the Terraform, and makes on moto what the plan asks for', async () => {
  const home = await conda('opentofu', ['opentofu=1.11.5', 'terraform-provider-aws=6.46.0']);
  const [moto, cwd] = await Promise.all([startMoto(), mkdtemp(join(tmpdir(), 'redeliver-tofu-'))]);
  const [broker, bare] = [sqs(moto.url), bareSqs(moto.url)];
  onTestFinished(() => broker.close().then(moto.stop));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: cwd, TF_VAR_secret_kms_key: 'alias/orders', ...DUMMY_AWS };
  const tofu = (...words: string[]) =>
    promisify(execFile)(join(home, 'bin', 'tofu'), [...words, '-no-color'], { cwd, env }).catch(({ stdout, message }) =>
      Promise.reject(new Error(`${message}\n${stdout}`)),
    );

  await bare.client.createQueue({ QueueName: '1-dead', Attributes: { MessageRetentionPeriod: '1209600' } });
  const subscriptions: Subscription[] = [
    { source: 'orders', group: 'billing' },
    { source: 'orders.fifo', group: 'team a/billing', ordering: 'key' },
    { source: 'secret', group: 'billing' },
    { source: '2-adopting', group: 'billing', names: { deadLetters: '1-dead' } },
  ];
  await writeFile(join(cwd, 'provider.tf'), providerFor(moto.endpoint));
  for (const subscription of subscriptions) {
    await writeFile(
      join(cwd, `${subscription.source}.tf`),
      plan(broker, subscription).formats?.terraform?.() as string,
    );
  }
  await tofu('init', `-plugin-dir=${join(home, 'plugins')}`);
  await tofu('fmt', '-check', '-diff');
  await tofu('validate');
  await tofu('apply', '-auto-approve', '-parallelism=20');

  for (const subscription of subscriptions) expect(await doctor(broker, subscription)).toEqual([]);
  await publish(broker, 'orders', { body: 'x'.repeat(2 ** 20) });
  expect(await bare.attributes('orders')).toMatchObject({ VisibilityTimeout: '900' });
  for (const name of ['secret', 'secret-dlq', 'secret-marks.fifo']) {
    expect(await bare.attributes(name)).toMatchObject({ KmsMasterKeyId: 'alias/orders' });
  }
  // provision finds nothing to change, so neither undoes the other's work.
  const names = subscriptions.flatMap((subscription) => plan(broker, subscription).resources.map(({ name }) => name));
  const settings = await Promise.all(names.map(bare.attributes));
  for (const subscription of subscriptions) await provision(broker, subscription);
  expect(await Promise.all(names.map(bare.attributes))).toEqual(settings);
});
