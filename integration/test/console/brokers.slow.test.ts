import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { brokerNames } from '@redeliver/brokers';
import { consume, deadLetters, NonRetryableError, provision, publish } from '@redeliver/core';
import { expect, inject, it, onTestFinished } from 'vitest';
import { until } from '../fixture.ts';
import { uniqueName } from '../harnesses.ts';
import { follow, press, see, useBrowser } from './browser.ts';

const BIN = fileURLToPath(new URL('../../../packages/cli/bin/redeliver.js', import.meta.url));
const open = useBrowser();

it.each(brokerNames)('goes from a failure to a successful redrive on %s', async (name) => {
  const url = inject('brokers')[name];
  const broker = (await import(`../../../packages/${name}/src/index.ts`))[name](url);
  onTestFinished(() => broker.close());
  const billing = { source: uniqueName('orders'), group: uniqueName('billing') };
  await provision(broker, billing);

  let gatewayIsDown = true;
  let dead = 0;
  const paid = [];
  const consumer = await consume(broker, {
    ...billing,
    handle(message) {
      const { order, currency } = message.json();
      if (currency !== 'EUR') throw new NonRetryableError('unknown currency');
      if (gatewayIsDown) throw new NonRetryableError(`gateway down for order ${order}`);
      paid.push(order);
    },
  });
  consumer.on('dead-letter', () => dead++);
  const orders = ['EUR', 'EUR', 'euro', 'gold'].map((currency, order) => ({
    body: JSON.stringify({ order, currency }),
  }));
  await publish(broker, billing.source, orders);
  await until(() => dead === 4);

  const command = spawn(process.execPath, [BIN, 'console', url, '-s', billing.source, '-g', billing.group]);
  onTestFinished(() => void command.kill());
  const [link] = await once(createInterface(command.stdout), 'line');
  const page = await open(link);
  await follow(page, 'Dead letters');
  await see(page, '4 letters');

  gatewayIsDown = false;
  await follow(page, 'gateway down for order #');
  await press(page, 'Redrive these');
  await press(page, 'Redrive 2 letters');
  await see(page, 'Redrove 2 letters.');

  await follow(page, 'All errors');
  await follow(page, '"euro"');
  await press(page, 'Edit and redrive');
  await page.getByRole('textbox', { name: 'Body' }).fill('{"order":2,"currency":"EUR"}');
  await press(page, 'Redrive edited letter');
  await see(page, 'Edited and redrove 1 letter.');

  await press(page, 'Purge');
  await press(page, 'Purge 1 letter');
  await see(page, 'No dead letters');

  await until(() => paid.length === 3);
  expect(paid.sort()).toEqual([0, 1, 2]);
  command.kill('SIGINT');
  expect(await once(command, 'exit')).toEqual([130, null]);
  expect(await deadLetters(broker, billing).count()).toBe(0);
});
