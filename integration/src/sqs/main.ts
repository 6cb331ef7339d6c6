import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Account } from './account.ts';

// Runs the conformance suite on an AWS account, on queues of its own, and deletes those however the suite ends.

const USAGE = 'npm run test:aws -- --region eu-west-1 --prefix redeliver-test [--only words] [--endpoint url]';
const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

function options(): { region: string; prefix: string; only: string; endpoint?: string | undefined } {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { region: text, prefix: text, only: text, endpoint: text } });
  const { region, prefix = '', only = '', endpoint } = values;
  if (!region) throw new Error(`Name the region: ${USAGE}`);
  if (!/^[\w-]{1,30}$/.test(prefix))
    throw new Error(`Give a prefix of up to 30 letters, digits, "-" and "_": ${USAGE}`);
  // With a part of its own, a run can delete all that it finds, whatever else has the user's prefix.
  return { region, prefix: `${prefix}-${randomBytes(4).toString('hex')}-`, only, endpoint };
}

async function main(): Promise<number> {
  const { region, prefix, only, endpoint } = options();
  const account = new Account(region, endpoint, prefix);
  // Credentials that cannot list queues could not clean up.
  await account.queues();
  const relay = await account.relay();
  console.log(`Running the suite in ${region}, on queues whose names start with ${prefix}`);

  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'integration/test/sqs/account.config.ts'];
  const env = { ...process.env, SUITE_URL: relay.url, SUITE_PREFIX: prefix };
  const suite = spawn(process.execPath, [...vitest, ...(only ? ['-t', only] : [])], {
    cwd: ROOT,
    env,
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => suite.kill());
  const [status] = await once(suite, 'exit');
  relay.close();

  const left = await account.cleanUp();
  console.log(left.length > 0 ? `These queues could not be deleted:\n${left.join('\n')}` : 'Its queues are deleted.');
  return status === 0 && left.length === 0 ? 0 : 1;
}

process.exitCode = await main().catch(({ message }: Error) => {
  console.error(message);
  return 1;
});
