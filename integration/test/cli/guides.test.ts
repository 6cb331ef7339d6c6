import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { consume, counts, deadLetters, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { rabbitmq } from '@redeliver/rabbitmq';
import { inject, it } from 'vitest';
import { jsonLines, letter, letters, uniqueName, until, withLetters, workspace } from './fixture.ts';
import { asScript, blocksOf } from './markdown.ts';

const REPAIR = `
  import { readFileSync, writeFileSync } from 'node:fs';
  writeFileSync(process.argv[2], readFileSync(process.argv[2], 'utf8').replace('broken', 'repaired'));`;

const CHARGE = `
  import { NonRetryableError, RetryableError } from 'redeliver';
  export function charge(order) {
    console.log(order.id ?? order);
    if (order === 'declined') throw new NonRetryableError('card declined');
    if (order === 'delayed') throw new RetryableError('gateway down', { after: '10m' });
  }`;

it.concurrent('empties a dead-letter queue by the runbook', async (context) => {
  const { expect } = context;
  const stored = [
    ...letters(8),
    letter('order-17', { reason: 'undecodable', error: undefined }, { body: Buffer.from('broken') }),
    letter('order-18', { reason: 'non-retryable', error: undefined }),
  ];
  const { broker, subscription, launch, write, dir, ids } = await withLetters(context, stored, {
    EDITOR: 'node repair.js',
  });
  await write('repair.js', REPAIR);
  const handled: string[] = [];
  await consume(broker, { ...subscription, handle: (message) => void handled.push(message.text()) });

  const [setUrl, ...steps] = await blocksOf('runbook.md', 'sh', subscription.source);
  expect(setUrl).toMatch(/^export REDELIVER_URL=\S+\n$/);
  const { code, stdout, stderr } = await launch('sh', asScript(steps.join(''))).ended;
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(
    /CONSUMERS.*: 10 dead letters.*Would redrive 8 .*Redrove 8 .*Repaired 1 .*: 0 dead letters\n$/s,
  );
  await until(() => handled.length >= 9);
  expect(handled.sort()).toEqual(['repaired', ...letters(8).map((each) => each.text())]);
  expect(jsonLines(await readFile(join(dir, 'before.jsonl'), 'utf8'))).toHaveLength(10);
  expect(await ids()).toEqual([]);
});

it.concurrent('moves a service from RabbitMQ to Kafka, and back, by the migration guide', async (context) => {
  const { expect } = context;
  const urls = inject('brokers');
  const { launch, write } = await workspace(context, { RABBITMQ_URL: urls.rabbitmq, KAFKA_URL: urls.kafka });
  const [before, after] = [rabbitmq(urls.rabbitmq), kafka(urls.kafka)];
  context.onTestFinished(async () => void (await Promise.all([before.close(), after.close()])));
  const source = uniqueName();
  const old = { source, group: 'billing', filter: 'order.*' };
  const orders = (...names: string[]) => names.map((id) => ({ id, body: `"${id}"`, subject: 'order.placed' }));

  const files = await Promise.all(['js', 'ts'].map((language) => blocksOf('migration.md', language, source)));
  for (const code of files.flat()) await write(code.slice(3, code.indexOf('\n')), code);
  await write('charge.js', CHARGE);
  const steps = await blocksOf('migration.md', 'sh', source);
  const nextStep = async () => {
    const { code, stdout, stderr } = await launch('sh', asScript(steps.shift() ?? 'false')).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  };

  await provision(before, old);
  await publish(before, source, orders('paid', 'declined', 'delayed'));
  expect(await nextStep()).toMatch(/^Would move 3 messages.*worse +Largest message/s);
  await nextStep();

  const service = launch(process.execPath, ['service.js']);
  for (const variables of [
    [`BROKER_URL=${urls.rabbitmq}`, `SOURCE=${source}`],
    [`BROKER_URL=${urls.kafka}`, `SOURCE=${source}-v2`],
  ]) {
    expect(await launch('env', [...variables, process.execPath, 'producer.js']).ended).toMatchObject({ code: 0 });
  }
  await until(() => service.output.stdout.split('\n').length > 5 || service.child.exitCode !== null);
  service.child.kill('SIGTERM');
  const { stdout, stderr } = await service.ended;
  expect(stdout.trim().split('\n').sort(), stderr).toEqual(['declined', 'delayed', 'order-17', 'order-17', 'paid']);

  await publish(before, source, orders('a', 'b', 'c'));
  expect([await nextStep()]).toEqual(await blocksOf('migration.md', 'text', source));
  expect(await nextStep()).toContain('The old broker, kafka, holds nothing for billing.');
  expect(steps).toEqual([]);
  expect(await counts(before, old)).toEqual({ backlog: 3, waiting: 1, deadLetters: 1 });
  expect(await deadLetters(before, old).count({ where: { ids: 'declined', reason: 'non-retryable' } })).toBe(1);
});
