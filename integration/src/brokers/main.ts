import { fileURLToPath } from 'node:url';
import { BrokerError, brokerName, brokerNames } from '@redeliver/brokers';
import { down, up } from './standing.ts';

const dir = fileURLToPath(new URL('../../../.brokers', import.meta.url));
const [command, ...chosen] = process.argv.slice(2);

try {
  const names = chosen.length === 0 || chosen.includes('all') ? brokerNames : chosen.map(brokerName);
  if (command === 'up') {
    console.error(`Starting ${names.join(', ')}…`);
    for (const { name, url } of await up(dir, names)) console.log(`${name.padEnd(9)} ${url}`);
    console.log('These URLs are in .brokers/urls.json. Stop the brokers with "npm run brokers -- down".');
  } else if (command === 'down') {
    const stopped = (await down(dir, names)).map(({ name }) => name);
    console.log(stopped.length > 0 ? `Stopped ${stopped.join(', ')}.` : 'Nothing to stop.');
  } else {
    console.error(`Usage: npm run brokers -- up|down [${brokerNames.join('] [')}]`);
    process.exitCode = 2;
  }
} catch (error) {
  if (!(error instanceof BrokerError)) throw error;
  console.error(`${error.code}: ${error.message}`);
  process.exitCode = 1;
}
