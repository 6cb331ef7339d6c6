import { readFile } from 'node:fs/promises';
import { type Broker, BrokerError, type BrokerName, brokerName, startBrokers } from '@redeliver/brokers';
import { ensurePulsarClient } from './pulsar-client.ts';

export interface ObtainedBroker extends AsyncDisposable {
  readonly name: BrokerName;
  readonly url: string;
  /** Stops the broker, unless it was already running. */
  stop(): Promise<void>;
}

/** A broker for a demo or a benchmark: the one listed in the file that `REDELIVER_URLS` names, or else a new one. */
export async function obtainBroker(name: string): Promise<ObtainedBroker> {
  const [broker] = await obtainBrokers([name]);
  return broker as ObtainedBroker;
}

export async function obtainBrokers(wanted: readonly string[]): Promise<ObtainedBroker[]> {
  const names = wanted.map(brokerName);
  const file = process.env.REDELIVER_URLS;
  if (!file) return startWithClients(names);

  const urls = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch((cause) => {
      throw unusable(file, `which cannot be read (${cause.message})`, names);
    });
  const missing = names.filter((name) => typeof urls?.[name] !== 'string');
  if (missing.length > 0) throw unusable(file, `which has no URL for ${missing.join(', ')}`, missing);
  if (names.includes('pulsar')) await ensurePulsarClient();
  const stop = async () => {};
  return names.map((name) => ({ name, url: urls[name], stop, [Symbol.asyncDispose]: stop }));
}

/** Starts brokers that nothing will restart, and meanwhile makes sure that their clients load. */
async function startWithClients(names: readonly BrokerName[]): Promise<Broker[]> {
  const starting = startBrokers(names, { durable: false });
  const [, client] = await Promise.allSettled([starting, names.includes('pulsar') && ensurePulsarClient()]);
  const brokers = await starting;
  if (client.status === 'fulfilled') return brokers;
  await Promise.all(brokers.map((broker) => broker.stop()));
  throw client.reason;
}

function unusable(file: string, problem: string, names: readonly string[]): BrokerError {
  const fix = `Unset it, or run "npm run brokers -- up ${names.join(' ')}".`;
  return new BrokerError('INVALID_OPTION', `REDELIVER_URLS names ${file}, ${problem}. ${fix}`);
}
