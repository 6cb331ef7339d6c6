// Real databases on loopback, from conda-forge. Each lives in a temporary folder, and ends with the tests.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createEnv, download, reservePorts } from '@redeliver/brokers/internal';

const run = promisify(execFile);
const NOBODY = { uid: 65_534, gid: 65_534 };

interface Recipe {
  readonly conda: string;
  /** Prepares the data folder. */
  readonly init?: string;
  readonly command: string;
  readonly ready: RegExp;
  /** It refuses to run as root. */
  readonly unprivileged?: boolean;
}

const MYSQL = 'mysqld --no-defaults --user="$(id -un)" --datadir="$PWD/data" --innodb-redo-log-capacity=8M';

const RECIPES = {
  postgresql: {
    conda: 'postgresql=18.6',
    init: 'initdb --no-sync --no-locale --encoding=UTF8 --auth=trust --username=postgres data',
    command: 'postgres -D data -h 127.0.0.1 -p $PORT -k "" -c fsync=off -c deadlock_timeout=50ms',
    ready: /ready to accept connections/,
    unprivileged: true,
  },
  mysql: {
    conda: 'mysql-server=9.6.0',
    init: `${MYSQL} --initialize-insecure`,
    command: `${MYSQL} --bind-address=127.0.0.1 --port=$PORT --socket="$PWD/socket" --mysqlx=0 --skip-log-bin`,
    ready: /ready for connections/,
  },
  mongodb: {
    conda: 'mongodb=8.3.7',
    command: 'mongod --dbpath . --bind_ip 127.0.0.1 --port $PORT --nounixsocket --setParameter enableTestCommands=1',
    ready: /Waiting for connections/,
  },
  redis: {
    conda: 'redis-server=8.8.0',
    command: 'redis-server --bind 127.0.0.1 --port $PORT --save ""',
    ready: /Ready to accept connections/,
  },
} satisfies Record<string, Recipe>;

export async function startServer(name: keyof typeof RECIPES): Promise<{ port: number; stop(): Promise<void> }> {
  const { conda, init, command, ready, unprivileged }: Recipe = RECIPES[name];
  const cwd = await mkdtemp(join(tmpdir(), `redeliver-${name}-`));
  const user = unprivileged && process.getuid?.() === 0 ? NOBODY : undefined;
  if (user) {
    // Another user cannot read root's cache, and an installed environment cannot be moved.
    await createEnv(cwd, [conda]);
    await chown(cwd, user.uid, user.gid);
  }
  const programs = join(user ? cwd : await download(name, { conda: [conda] }), 'env');
  const { ports, release } = await reservePorts(['main']);
  const port = ports.main as number;
  const options = { cwd, ...user, env: { PATH: `${programs}/bin:${process.env.PATH}`, PORT: `${port}`, TZ: 'UTC0' } };
  if (init) await run('sh', ['-c', init], options);

  const server = spawn('sh', ['-c', `exec ${command} 2>&1`], { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  // Postgres takes its children down on SIGQUIT, and leaves them running on SIGKILL.
  const kill = () => server.kill(name === 'postgresql' ? 'SIGQUIT' : 'SIGKILL');
  process.once('exit', kill);
  await new Promise((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      if (ready.test(output)) return;
      output += chunk;
      if (ready.test(output)) resolve(undefined);
    });
    void exited.then(() => reject(new Error(`${name} did not start:\n${output.slice(-2000)}`)));
  });
  return {
    port,
    async stop() {
      kill();
      await exited;
      process.off('exit', kill);
      release();
      await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
