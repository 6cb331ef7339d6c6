import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BrokerHandle, type BrokerName, isRunning, startBrokers, stopDetached } from '@redeliver/brokers';
import { ensurePulsarClient } from './pulsar-client.ts';

/** A broker that `up` left running, as recorded in started.json. */
export interface Standing {
  readonly name: BrokerName;
  readonly url: string;
  readonly handle: BrokerHandle;
}

/** Starts those of `names` that are not running yet, and returns all that now are. `dir` holds the records. */
export async function up(dir: string, names: readonly BrokerName[]): Promise<Standing[]> {
  const standing: Standing[] = [];
  for (const broker of await load(dir)) {
    if (await isRunning(broker.handle)) standing.push(broker);
    else await stopDetached(broker.handle);
  }
  await save(dir, standing);

  const absent = names.filter((name) => !standing.some((broker) => broker.name === name));
  if (absent.length > 0) {
    const started = await startBrokers(absent, { detached: true, durable: false });
    standing.push(...started.map(({ name, url, handle }) => ({ name, url, handle })));
    await save(dir, standing);
  }
  if (names.includes('pulsar')) await ensurePulsarClient();
  return standing;
}

/** Stops those of `names` that `up` started, and returns them. */
export async function down(dir: string, names: readonly BrokerName[]): Promise<Standing[]> {
  const standing = await load(dir);
  const going = standing.filter(({ name }) => names.includes(name));
  await Promise.all(going.map(({ handle }) => stopDetached(handle)));
  await save(
    dir,
    standing.filter((broker) => !going.includes(broker)),
  );
  return going;
}

async function load(dir: string): Promise<Standing[]> {
  const file = join(dir, 'started.json');
  return existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : [];
}

async function save(dir: string, standing: readonly Standing[]): Promise<void> {
  const urls = Object.fromEntries(standing.map(({ name, url }) => [name, url]));
  await mkdir(dir, { recursive: true });
  for (const [file, content] of Object.entries({ 'started.json': standing, 'urls.json': urls })) {
    if (standing.length === 0) await rm(join(dir, file), { force: true });
    else await writeFile(join(dir, file), `${JSON.stringify(content, null, 2)}\n`);
  }
}
