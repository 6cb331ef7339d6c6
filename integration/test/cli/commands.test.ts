import { cp, mkdir, readFile, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { consume, counts, provision, publish } from '@redeliver/core';
import { sqs } from '@redeliver/sqs';
import { describe, inject, it } from 'vitest';
import { jsonLines, letters, root, uniqueName, until, withLetters, workspace } from './fixture.ts';
import { blocksOf } from './markdown.ts';

describe.concurrent('redeliver', () => {
  it('needs no driver for its help, and names the one that a URL lacks', async (context) => {
    const { dir, launch } = await workspace(context);
    const [from, to] = [join(root, 'packages/cli'), join(dir, 'alone')];
    for (const part of ['bin', 'dist', 'package.json']) await cp(join(from, part), join(to, part), { recursive: true });
    for (const name of Object.keys(JSON.parse(await readFile(join(from, 'package.json'), 'utf8')).dependencies)) {
      await mkdir(join(to, 'node_modules', name, '..'), { recursive: true });
      await symlink(join(from, 'node_modules', name), join(to, 'node_modules', name));
    }
    await rm(join(dir, 'node_modules'), { recursive: true });
    const run = (line: string) => launch(process.execPath, [join(to, 'bin/redeliver.js'), ...line.split(' ')]).ended;
    context.expect(await run('--help')).toMatchObject({ code: 0, stderr: '' });
    const { code, stderr } = await run('plan kafka://127.0.0.1:9092 -s orders -g billing');
    context.expect(code).toBe(2);
    context.expect(stderr).toContain('needs the package @redeliver/kafka');
  });

  it('prints no password, whether the broker refuses it or the URL is misplaced', async (context) => {
    const { run } = await workspace(context);
    const url = Object.assign(new URL(inject('brokers').rabbitmq), { password: 'hunter2' });
    const results = await Promise.all([run(`doctor ${url} -s orders -g billing`), run(`dlq ${url}`)]);
    context.expect(results.map(({ code }) => code)).toEqual([1, 2]);
    context.expect(results[0].stderr).toContain('ACCESS_DENIED');
    context.expect(JSON.stringify(results)).not.toContain('hunter2');
  });

  it("works on all of the reference's config module, but redrives only one of it", async (context) => {
    const { run, write } = await workspace(context, { ORDERS_URL: inject('brokers').rabbitmq });
    const [config = ''] = await blocksOf('cli.md', 'js', uniqueName());
    await write('redeliver.config.js', config);
    const examined = await run('doctor -c redeliver.config.js --json');
    context.expect(examined.code).toBe(4);
    context.expect(jsonLines(examined.stdout).map(({ group }) => group)).toEqual(['billing', 'shipping']);
    const ambiguous = await run('dlq redrive -c redeliver.config.js');
    context.expect(ambiguous).toMatchObject({ code: 2, stderr: context.expect.stringContaining('--group shipping') });
  });

  it("prints a plan for another tool, with paths from where the checkout's user is", async (context) => {
    const { dir, write } = await workspace(context);
    await write('one.js', `export default { broker: '${inject('brokers').sqs}', source: 'orders', group: 'billing' }`);
    const { launch } = await workspace(context, { INIT_CWD: dir });
    const script = join(root, 'packages/cli/scripts/checkout.js');
    const { stdout } = await launch(process.execPath, [script, 'plan', '-c', 'one.js', '--format', 'iam']).ended;
    context
      .expect(JSON.parse(stdout).Statement.flatMap(({ Action }: { Action: string[] }) => Action))
      .toContain('sqs:ReceiveMessage');
  });

  it('publishes bytes and JSON Lines as they were written', async (context) => {
    const { run, broker, subscription } = await withLetters(context, []);
    const seen: object[] = [];
    await consume(broker, {
      ...subscription,
      concurrency: 1,
      handle: ({ body, key, headers }) => void seen.push({ body: Buffer.from(body), key, headers }),
    });
    const [bytes, large] = [Buffer.from([0, 255, 10]), '{"id": 12345678901234567890}'];
    await run(`publish -s ${subscription.source} --body-file - --key k -H tenant=a=b`, bytes);
    await run(`publish -s ${subscription.source} --file -`, `${large}\r\n`);
    await until(() => seen.length === 2);
    context.expect(seen).toEqual([
      { body: bytes, key: 'k', headers: { tenant: 'a=b' } },
      { body: Buffer.from(large), headers: {} },
    ]);
  });

  it('migrates what fits, and names what does not', async (context) => {
    const url = inject('brokers').sqs;
    const { run, flags, broker, subscription } = await withLetters(context, letters(2), { REDELIVER_TO_URL: url });
    const target = sqs(url);
    context.onTestFinished(() => target.close());
    await provision(target, subscription);
    await publish(broker, subscription.source, [{ body: 'small' }, { id: 'huge', body: 'x'.repeat(2_000_000) }]);
    const { code, stdout, stderr } = await run(`migrate ${flags} --attempts 1 --json`);
    context.expect(JSON.parse(stdout)).toMatchObject({
      moved: 3,
      complete: false,
      parts: { backlog: 1, waiting: 0, deadLetters: 2 },
      remaining: { backlog: 1, waiting: 0, deadLetters: 0 },
      failures: [{ id: 'huge', code: 'MESSAGE_TOO_LARGE' }],
    });
    context
      .expect({ code, stderr })
      .toEqual({ code: 3, stderr: context.expect.stringContaining('still holds 1 message.') });
    context.expect(await counts(target, subscription)).toEqual({ backlog: 1, waiting: 0, deadLetters: 2 });
  });
});
