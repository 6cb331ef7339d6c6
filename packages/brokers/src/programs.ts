import { execFile, spawnSync } from 'node:child_process';
import { BrokerError, lastLines } from './broker-error.ts';

const jdk = 'a JDK (17 or later)';
const sources: Record<string, string> = { java: jdk, javac: jdk, mvn: 'Maven', ip: 'iproute2' };

/** Names everything that is missing in one error, so that one round of installing is enough. */
export function requirePrograms(purpose: string, programs: readonly string[], alternative = ''): void {
  const missing = [...new Set(programs)].filter(
    (name) => spawnSync(`command -v ${name}`, { shell: true }).status !== 0,
  );
  if (missing.length === 0) return;
  const list = (items: Iterable<string>) => new Intl.ListFormat('en').format(items);
  throw new BrokerError(
    'MISSING_PREREQUISITE',
    `${purpose} needs ${list(missing)} on the PATH. Install ${list(new Set(missing.map((name) => sources[name] ?? name)))}. ${alternative}`.trim(),
  );
}

/** Runs one step of an installation, showing its output only if it fails. */
export function install(cwd: string, command: string, args: readonly string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { cwd, maxBuffer: 64 << 20 }, (cause, stdout, stderr) => {
      if (!cause) return resolve();
      const message = `"${command}" failed, and nothing was cached. Fix this and run again:\n${lastLines(stdout + stderr)}`;
      reject(new BrokerError('DOWNLOAD_FAILED', message, { cause }));
    });
  });
}
