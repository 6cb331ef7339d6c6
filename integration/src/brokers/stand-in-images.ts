import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { BrokerName } from '@redeliver/brokers';
import { describeBroker, download } from '@redeliver/brokers/internal';

interface Layout {
  /** The account that the image adds, as a line of /etc/passwd. */
  readonly account: string;
  /** Dockerfile instructions. */
  readonly config: readonly string[];
  readonly java?: { readonly version: number; readonly home: string; readonly jars: string; readonly jdk?: true };
}

// Each follows the official image's Dockerfile. They are stated apart from the descriptions, so that a wrong path
// there fails here. No entry point works in a stand-in, so a runner that left one in force fails too.
const temurin = '/opt/java/openjdk';
const layouts: Record<BrokerName, Layout> = {
  sqs: {
    account: 'elasticmq:x:999:999::/home/elasticmq:/bin/sh',
    config: [
      'USER elasticmq',
      'WORKDIR /opt/elasticmq',
      'VOLUME /data',
      'ENTRYPOINT ["java", "-Dconfig.file=/opt/elasticmq.conf"]',
    ],
    java: { version: 11, home: temurin, jars: '/opt/elasticmq/lib' },
  },
  rabbitmq: {
    account: 'rabbitmq:x:999:999::/var/lib/rabbitmq:/bin/sh',
    config: [
      'ENV PATH=/opt/rabbitmq/sbin:/opt/erlang/bin:/usr/bin',
      'ENV HOME=/var/lib/rabbitmq',
      'ENV LANG=C.UTF-8',
      'VOLUME /var/lib/rabbitmq',
      'ENTRYPOINT ["docker-entrypoint.sh"]',
      'CMD ["rabbitmq-server"]',
    ],
  },
  kafka: {
    account: 'appuser:x:1000:1000::/home/appuser:/bin/bash',
    config: ['USER appuser', 'VOLUME /var/lib/kafka/data', 'CMD ["/etc/kafka/docker/run"]'],
    java: { version: 21, home: temurin, jars: '/opt/kafka/libs' },
  },
  rocketmq: {
    account: 'rocketmq:x:3000:3000::/home/rocketmq:/bin/bash',
    config: [
      'USER rocketmq',
      'ENV ROCKETMQ_HOME=/home/rocketmq/rocketmq-5.5.0',
      'WORKDIR /home/rocketmq/rocketmq-5.5.0/bin',
      'ENTRYPOINT ["./docker-entrypoint.sh"]',
      'CMD ["dummy"]',
    ],
    java: { version: 8, home: temurin, jars: '/home/rocketmq/rocketmq-5.5.0/lib', jdk: true },
  },
  pulsar: {
    account: 'pulsar:x:10000:0::/pulsar/data:/bin/sh',
    config: ['USER 10000', 'WORKDIR /pulsar'],
    java: { version: 21, home: '/opt/jvm', jars: '/pulsar/lib' },
  },
};

const tools = 'sh bash env cat cp mkdir rm id sed grep uname dirname basename readlink expr df getconf sleep'.split(
  ' ',
);
const libraries = [
  'libdl.so.2',
  'libm.so.6',
  'libpthread.so.0',
  'librt.so.1',
  'libutil.so.1',
  'libstdc++.so.6',
  'libgcc_s.so.1',
  'libz.so.1',
];

/** Lays out a stand-in for a broker's image in `dir`: its files in `root/`, and in `import` the arguments for `podman import`. */
export async function layOut(name: BrokerName, dir: string): Promise<void> {
  const { account, config, java } = layouts[name];
  const { download: what, image } = describeBroker(name);
  const root = join(dir, 'root');
  const at = (path: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  const copy = (from: string, to = from, links = '-L') => execFileSync('cp', ['-R', links, from, at(to)]);

  // The base system is this machine's shell, its tools, and the libraries that they and a JVM load.
  const programs = tools.map((tool) => execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim());
  for (const program of programs) copy(program, `/usr/bin/${basename(program)}`);
  const linked = new Set(spawnSync('ldd', programs, { encoding: 'utf8' }).stdout.match(/\/\S+(?= \(0x)/g));
  const libc = [...linked].find((path) => path.endsWith('/libc.so.6')) ?? '';
  for (const path of new Set([...linked, ...libraries.map((library) => join(dirname(libc), library))])) copy(path);
  symlinkSync('usr/bin', at('/bin'));
  execFileSync('mkdir', ['-m', '1777', at('/tmp')]);
  writeFileSync(at('/etc/passwd'), `root:x:0:0::/root:/bin/sh\n${account}\n`);

  // RocketMQ's image is a release behind its jars, and the stand-in is to have what the image has.
  const version = image.name.split(':')[1];
  const asInImage =
    name === 'rocketmq' && 'jars' in what
      ? { jars: what.jars.map((jar) => jar.replace(/[^:]+$/, `${version}`)) }
      : what;
  const home = await download(name, asInImage);
  if (java) {
    const env = join(await download(`java-${java.version}`, { conda: [`openjdk=${java.version}`] }), 'env');
    copy(java.version === 8 ? env : join(env, 'lib', 'jvm'), java.home, '-P');
    if (!java.jdk) execFileSync('rm', [at(`${java.home}/bin/javac`)]);
    copy(join(home, 'lib'), java.jars);
  } else {
    // Conda's Erlang works only at the path where it was installed.
    const env = join(home, 'env');
    copy(env, env, '-P');
    symlinkSync(join(env, 'lib', 'rabbitmq'), at('/opt/rabbitmq'));
    symlinkSync(join(env, 'lib', 'erlang'), at('/opt/erlang'));
  }
  if (name === 'sqs') {
    // The image has one jar with everything in it. This one points at its parts.
    const parts = readdirSync(join(home, 'lib')).map((jar) => `  lib/${jar}\n`);
    writeFileSync(join(dir, 'manifest'), `Class-Path: \n${parts.join('')}`);
    execFileSync('jar', ['cfm', at('/opt/elasticmq/elasticmq-server.jar'), join(dir, 'manifest')]);
  }

  const changes = [...config, ...(java ? [`ENV PATH=${java.home}/bin:/usr/bin`] : [])];
  writeFileSync(
    join(dir, 'import'),
    [...changes.map((line) => `--change=${line}`), '-', `docker.io/${image.name}`].join('\n'),
  );
}
