import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { brokerName } from '@redeliver/brokers';

// The suite runs under vitest, which loads each broker's bare-client harness from the tests.
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    messages: { type: 'string', default: '100000' },
    faults: { type: 'string', default: '20' },
    kinds: { type: 'string', default: '' },
    only: { type: 'string', default: '' },
  },
});
const brokers = positionals.map((name) => (name === 'memory' ? name : brokerName(name))).join('|');
const env = {
  ...process.env,
  FAULT_SEED: values.seed,
  FAULT_MESSAGES: values.messages,
  FAULT_COUNT: values.faults,
  FAULT_KINDS: values.kinds,
};
const filter = `(${brokers}).*${values.only}`;
// Loading the SQS suites downloads their servers, whether or not a test of theirs matches.
const folders = /^$|sqs/.test(brokers) ? [] : ['--exclude', 'integration/test/sqs/**'];
const { status } = spawnSync(
  'vitest',
  [
    'run',
    '--project',
    'faults',
    '--reporter',
    'verbose',
    '--hideSkippedTests',
    '--no-file-parallelism',
    '-t',
    filter,
    ...folders,
  ],
  { env, stdio: 'inherit' },
);
process.exitCode = status ?? 1;
