import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateQueueCommand, ReceiveMessageCommand, SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { isRunning, startBroker } from '@redeliver/brokers';
import { expect, inject, it, onTestFinished } from 'vitest';
import { down, up } from '../../src/brokers/standing.ts';

async function accepts(port, host = '127.0.0.1') {
  const socket = connect(Number(port), host);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function scratch() {
  const dir = await mkdtemp(join(tmpdir(), 'standing-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  return dir;
}

it('keeps its ports and its messages through a kill, and nothing after stop', async () => {
  await using broker = await startBroker('sqs');
  const endpoint = new URL(broker.url).searchParams.get('endpoint');
  const sqs = new SQSClient({
    endpoint,
    region: 'us-east-1',
    credentials: { accessKeyId: 'test', secretAccessKey: 'test' },
  });
  onTestFinished(() => sqs.destroy());
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: 'kept' }));
  await sqs.send(new SendMessageCommand({ QueueUrl, MessageBody: 'before' }));

  await broker.kill();
  expect(await accepts(broker.ports.http)).toBe(false);
  await broker.start();
  const { Messages } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 20 }));
  expect(Messages).toMatchObject([{ Body: 'before' }]);

  await broker.stop();
  expect(await isRunning(broker.handle)).toBe(false);
  expect(broker.handle.runner === 'process' && existsSync(broker.handle.dir)).toBe(false);
  await expect(broker.start()).rejects.toMatchObject({ code: 'STOPPED' });
});

it("reports a broker's own complaint about its settings", async () => {
  await expect(startBroker('sqs', { settings: { 'rest-sqs.sqs-limits': 'lenient' } })).rejects.toMatchObject({
    code: 'START_FAILED',
    message: expect.stringContaining('lenient'),
  });
});

it('listens on loopback only', async () => {
  // On Linux all of 127.0.0.0/8 is this machine, and only a listener on every interface answers on the rest of it.
  const elsewhere = process.platform === 'linux' ? '127.0.0.2' : '::1';
  const ports = Object.values(inject('brokers')).flatMap((url) => url.match(/(?<=127\.0\.0\.1:)\d+/g));
  expect(ports).toHaveLength(7);
  for (const port of ports) expect([await accepts(port), await accepts(port, elsewhere)]).toEqual([true, false]);
});

it('ends with the process that started it, even one that is killed', async () => {
  // Always as a process: Testcontainers shares one reaper, which waits for the whole run to end.
  const program = `
    import { startBroker } from '@redeliver/brokers';
    process.on('message', () => {}).send((await startBroker('sqs', { runner: 'process', durable: false })).handle);`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', program], {
    cwd: import.meta.dirname,
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const [handle] = await once(parent, 'message');
  expect(await isRunning(handle)).toBe(true);

  parent.kill('SIGKILL');
  await expect.poll(async () => (await isRunning(handle)) || existsSync(handle.dir), { timeout: 60_000 }).toBe(false);
});

it('starts a broker once however often it is brought up, and brings it down', async () => {
  const dir = await scratch();
  onTestFinished(async () => void (await down(dir, ['sqs'])));
  const [broker] = await up(dir, ['sqs']);
  expect(await up(dir, ['sqs'])).toEqual([broker]);
  expect(JSON.parse(await readFile(join(dir, 'urls.json'), 'utf8'))).toEqual({ sqs: broker.url });

  await down(dir, ['sqs']);
  expect(await isRunning(broker.handle)).toBe(false);
  expect(existsSync(join(dir, 'urls.json'))).toBe(false);
});

it("spares a program that now has a dead broker's pid", async () => {
  const dir = await scratch();
  const bystander = spawn('cat', { detached: true });
  onTestFinished(() => void bystander.kill());
  const handle = { runner: 'process', pid: bystander.pid, dir: join(dir, 'gone') };
  await writeFile(join(dir, 'started.json'), JSON.stringify([{ name: 'sqs', url: '', handle }]));

  await down(dir, ['sqs']);
  bystander.stdin.write('alive');
  expect(String(await once(bystander.stdout, 'data'))).toBe('alive');
});
