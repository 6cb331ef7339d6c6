// Runs a command with the container runner on a private podman, whose images are stand-ins for the official ones.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BrokerError, brokerNames } from '@redeliver/brokers';
import { requirePrograms, withProgress } from '@redeliver/brokers/internal';
import { ensurePulsarClient } from './pulsar-client.ts';
import { layOut } from './stand-in-images.ts';

const script = fileURLToPath(new URL('../../containers/with-podman.sh', import.meta.url));
const work = await mkdtemp(join(tmpdir(), 'stand-ins-'));
const interrupted = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupted.abort());

try {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) {
    throw new BrokerError(
      'MISSING_PREREQUISITE',
      'A private podman needs namespaces of its own. Run this as root on Linux.',
    );
  }
  requirePrograms('Running stand-in images', ['podman', 'crun', 'iptables', 'ip', 'javac', 'mvn', 'micromamba']);
  // The command will have no network but its own, so everything is fetched first.
  await ensurePulsarClient();
  await withProgress('Laying out stand-in images', async () => {
    for (const name of brokerNames) await layOut(name, join(work, 'images', name));
  });
  // Every container, mount and firewall rule ends with these namespaces.
  const isolated = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const child = spawn('unshare', [...isolated, 'bash', script, work, ...process.argv.slice(2)], {
    stdio: 'inherit',
    signal: interrupted.signal,
    killSignal: 'SIGKILL',
  });
  const [status] = await once(child, 'exit');
  process.exitCode = status ?? 1;
} catch (error) {
  if (error instanceof BrokerError) console.error(`${error.code}: ${error.message}`);
  else if (!interrupted.signal.aborted) throw error;
  process.exitCode = 1;
} finally {
  await rm(work, { recursive: true, force: true, maxRetries: 5 });
}
