import { createHmac, randomBytes } from 'node:crypto';
import type { Description } from '../description.ts';
import { java, log4j, properties } from './jvm.ts';

export interface PulsarOptions {
  /** Makes the broker and its admin API refuse clients that lack `broker.token`, a superuser's JWT. */
  readonly tokenAuth?: boolean;
}

const version = '4.2.4';
const opens = [
  ...['java.io', 'java.nio', 'java.lang', 'java.util.zip', 'sun.net', 'sun.nio.ch'].map((name) => `java.base/${name}`),
  'java.base/jdk.internal.misc',
  'java.base/jdk.internal.platform',
  'java.management/sun.management',
  'jdk.management/com.sun.management.internal',
];

/** Pulsar standalone: a broker, a bookie and their metadata in one JVM. Settings go into standalone.conf. */
export const pulsar: Description<'pulsar' | 'admin', PulsarOptions> = {
  ports: ['pulsar', 'admin'],
  options: ['tokenAuth'],
  download: {
    bom: `org.apache.pulsar:pulsar:${version}`,
    jars: [
      `org.apache.pulsar:pulsar-broker:${version}`,
      'org.apache.logging.log4j:log4j-core',
      'org.apache.logging.log4j:log4j-slf4j2-impl',
    ],
    without: ['org.apache.pulsar:jetcd-core-shaded'],
  },
  programs: ['java'],
  image: { name: `apachepulsar/pulsar:${version}`, jars: '/pulsar/lib/*' },

  launch({ bind, ports }, settings, { tokenAuth }) {
    const auth = tokenAuth ? superuser() : undefined;
    const admin = `http://127.0.0.1:${ports.admin}`;
    return {
      files: {
        'standalone.conf': properties({
          clusterName: 'standalone',
          bindAddress: bind,
          advertisedAddress: '127.0.0.1',
          brokerServicePort: ports.pulsar,
          webServicePort: ports.admin,
          webSocketServiceEnabled: false,
          loadManagerClassName: 'org.apache.pulsar.broker.loadbalance.NoopLoadManager',
          loadBalancerEnabled: false,
          managedLedgerDefaultEnsembleSize: 1,
          managedLedgerDefaultWriteQuorum: 1,
          managedLedgerDefaultAckQuorum: 1,
          managedLedgerCacheSizeMB: 64,
          // The rest is for the bookie.
          listeningInterface: process.platform === 'darwin' && bind === '127.0.0.1' ? 'lo0' : 'lo',
          allowLoopback: true,
          // Without this, one message just under 5 MiB puts the broker into an endless write loop.
          nettyMaxFrameSizeBytes: 5_253_120,
          ledgerStorageClass: 'org.apache.bookkeeper.bookie.storage.ldb.DbLedgerStorage',
          dbStorage_writeCacheMaxSizeMb: 32,
          dbStorage_readAheadCacheMaxSizeMb: 32,
          dbStorage_rocksDB_blockCacheSize: 8 << 20,
          journalSyncData: false,
          diskUsageThreshold: 0.99,
          diskUsageWarnThreshold: 0.99,
          ...auth?.settings,
          ...settings,
        }),
        'log4j2.properties': log4j(),
      },
      script: `
        exec ${java(...opens)} -Dio.netty.tryReflectionSetAccessible=true -Dotel.sdk.disabled=true \\
          org.apache.pulsar.PulsarStandaloneStarter --config standalone.conf --no-functions-worker --no-stream-storage \\
          --metadata-dir "$PWD/metadata" --bookkeeper-dir "$PWD/ledgers"`,
      url: `pulsar://127.0.0.1:${ports.pulsar}?admin=${admin}`,
      token: auth?.token,
      // The broker announces itself before it has made its namespaces, of which this one is the last.
      ready: () =>
        fetch(`${admin}/admin/v2/namespaces/pulsar/system`, {
          method: 'HEAD',
          headers: auth && { authorization: `Bearer ${auth.token}` },
          signal: AbortSignal.timeout(5000),
        }).then(
          (response) => response.ok,
          () => false,
        ),
    };
  },
};

function superuser() {
  const key = randomBytes(32);
  const claims = [{ alg: 'HS256' }, { sub: 'admin' }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const token = `${claims}.${createHmac('sha256', key).update(claims).digest('base64url')}`;
  const settings = {
    authenticationEnabled: true,
    authorizationEnabled: true,
    authenticationProviders: 'org.apache.pulsar.broker.authentication.AuthenticationProviderToken',
    tokenSecretKey: `data:;base64,${key.toString('base64')}`,
    superUserRoles: 'admin',
    brokerClientAuthenticationPlugin: 'org.apache.pulsar.client.impl.auth.AuthenticationToken',
    brokerClientAuthenticationParameters: `token:${token}`,
  };
  return { token, settings };
}
