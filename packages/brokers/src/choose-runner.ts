import { inspect } from 'node:util';
import { BrokerError } from './broker-error.ts';
import type { Runner, RunnerName } from './runner.ts';
import { containerRunner, engineAnswers } from './runners/container.ts';
import { processRunner } from './runners/process.ts';

export async function chooseRunner(option: RunnerName | undefined): Promise<Runner> {
  const name = option ?? (process.env.REDELIVER_RUNNER || ((await engineAnswers()) ? 'container' : 'process'));
  if (name === 'process') return processRunner;
  if (name === 'container') return containerRunner;
  const source = option === undefined ? 'REDELIVER_RUNNER' : 'runner';
  throw new BrokerError('INVALID_OPTION', `${source} is ${inspect(name)}. Use "process" or "container".`);
}
