import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SQS } from '@aws-sdk/client-sqs';
import { afterAll, expect, it } from 'vitest';
import { until } from '../fixture.ts';
import { DUMMY_AWS, query, startMoto } from './moto.ts';

// moto stands in for the account. It checks every signature, and allows what the manual lists and no more.
const moto = await startMoto();
afterAll(moto.stop);

const ACTIONS = [
  ...['ListQueues', 'CreateQueue', 'DeleteQueue', 'GetQueueUrl', 'GetQueueAttributes', 'SetQueueAttributes'],
  ...['ListQueueTags', 'TagQueue', 'SendMessage*', 'ReceiveMessage', 'DeleteMessage*', 'ChangeMessageVisibility*'],
];
const iam = (Action: string, more = {}) => query(moto.endpoint, 'iam', { Action, UserName: 'suite', ...more });
const Statement = [{ Effect: 'Allow', Action: ACTIONS.map((action) => `sqs:${action}`), Resource: '*' }];
await iam('CreateUser');
await iam('PutUserPolicy', {
  PolicyName: 'suite',
  PolicyDocument: JSON.stringify({ Version: '2012-10-17', Statement }),
});
const key = await iam('CreateAccessKey');
const credentials = { accessKeyId: key('AccessKeyId'), secretAccessKey: key('SecretAccessKey') };
await fetch(`${moto.endpoint}/moto-api/reset-auth`, { method: 'POST', body: '0' });

const client = new SQS({ region: 'eu-west-1', endpoint: moto.endpoint, credentials });
const queues = async () => (await client.listQueues()).QueueUrls ?? [];
const { QueueUrl: bystander } = await client.createQueue({ QueueName: 'trial-orders' });

function start(only: string, secret = credentials.secretAccessKey) {
  const options = ['--region', 'eu-west-1', '--prefix', 'trial', '--endpoint', moto.endpoint, '--only', only];
  const aws = { ...DUMMY_AWS, AWS_ACCESS_KEY_ID: credentials.accessKeyId, AWS_SECRET_ACCESS_KEY: secret };
  const child = spawn(process.execPath, ['integration/dist/sqs/main.js', ...options], {
    env: { PATH: process.env.PATH, NO_COLOR: '1', ...aws },
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return { child, ended: ended.then(([[status], ...output]) => ({ status, output: output.join('') })) };
}

it('runs the suite on an account, and deletes its own queues and no others', async () => {
  const { status, output } = await start('one message of a producer batch').ended;
  expect(output).toMatch(/1 passed.*Its queues are deleted/s);
  expect([status, await queues()]).toEqual([0, [bystander]]);
});

it('cleans up when it is interrupted', async () => {
  const { child, ended } = start('runs exactly 200 attempts');
  await until(async () => (await queues()).length >= 4);
  child.kill('SIGINT');
  expect([(await ended).status, await queues()]).toEqual([1, [bystander]]);
});

it('starts nothing with credentials that could not clean up', async () => {
  const { status, output } = await start('', 'wrong').ended;
  expect([status, output]).toEqual([1, expect.not.stringContaining('Running')]);
});
