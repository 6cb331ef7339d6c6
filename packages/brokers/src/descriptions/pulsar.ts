import { createHmac } from 'node:crypto';
import { type Description, hosts, type Settings, type Site } from '../description.ts';
import { java, log4j, properties, quickStart } from './jvm.ts';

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

const jvm = `${java(...opens)} -Dio.netty.tryReflectionSetAccessible=true -Dotel.sdk.disabled=true`;
const standalone = `org.apache.pulsar.PulsarStandaloneStarter --config broker.conf \\
  --no-functions-worker --no-stream-storage --bookkeeper-dir "$PWD/ledgers"`;

type Port = 'pulsar' | 'admin' | 'zookeeper';

/**
 * Pulsar standalone: a broker, a bookie and their metadata in one JVM. In a cluster each node is a broker, and ZooKeeper
 * and one bookie are shared. Settings go into broker.conf.
 */
export const pulsar: Description<Port, PulsarOptions> = {
  ports: ['pulsar', 'admin', 'zookeeper'],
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
  url: (nodes) => `pulsar://${hosts(nodes, 'pulsar')}?admin=http://${hosts(nodes, 'admin')}`,
  token: ({ secret }, { tokenAuth }) => (tokenAuth ? superuser(secret).token : undefined),
  nodeName: ({ ports }) => `127.0.0.1:${ports.admin}`,

  shared: {
    ports: ['zookeeper'],
    launch: (site, settings) => ({
      files: {
        ...files(site, settings),
        'zookeeper.conf': properties({
          dataDir: `${site.dir}/zookeeper`,
          clientPort: site.ports.zookeeper,
          clientPortAddress: '127.0.0.1',
          'admin.enableServer': false,
          forceSync: 'no',
        }),
      },
      script: `
        ${java()} ${quickStart} org.apache.zookeeper.server.ZooKeeperServerMain zookeeper.conf &
        exec ${jvm} ${quickStart} ${standalone} --no-broker --metadata-url zk:127.0.0.1:${site.ports.zookeeper}`,
      ready: (output) => output.includes('New bookie'),
    }),
  },

  launch(site, settings, { tokenAuth }, { nodes, secret }) {
    const auth = tokenAuth ? superuser(secret) : undefined;
    const admin = (method: string, path: string, body?: object) =>
      fetch(`http://127.0.0.1:${site.ports.admin}/admin/v2/${path}`, {
        method,
        headers: { 'content-type': 'application/json', ...(auth && { authorization: `Bearer ${auth.token}` }) },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(5000),
      }).then(
        ({ ok, status }) => ok || status === 409,
        () => false,
      );
    if (nodes.length === 1) {
      return {
        files: files(site, { ...auth?.settings, ...settings }),
        script: `exec ${jvm} ${standalone} --metadata-dir "$PWD/metadata"`,
        // The broker announces itself before it has made its namespaces, of which this one is the last.
        ready: () => admin('HEAD', 'namespaces/pulsar/system'),
      };
    }
    return {
      files: files(site, { ...inCluster(site), ...auth?.settings, ...settings }),
      script: `exec ${jvm} ${quickStart} org.apache.pulsar.PulsarBrokerStarter --broker-conf broker.conf`,
      // Unlike the standalone, a plain broker does not make its cluster, tenant and namespace.
      ready: async () =>
        (await admin('GET', 'brokers/ready')) &&
        (await admin('PUT', 'clusters/standalone', {
          serviceUrl: `http://${hosts(nodes, 'admin')}`,
          brokerServiceUrl: `pulsar://${hosts(nodes, 'pulsar')}`,
        })) &&
        (await admin('PUT', 'tenants/public', { allowedClusters: ['standalone'] })) &&
        (await admin('PUT', 'namespaces/public/default', { replication_clusters: ['standalone'] })),
    };
  },
};

function inCluster({ ports }: Site<Port>): Settings {
  const store = `zk:127.0.0.1:${ports.zookeeper}`;
  return {
    metadataStoreUrl: store,
    configurationMetadataStoreUrl: store,
    bookkeeperMetadataServiceUri: `metadata-store:${store}`,
    // A dead broker keeps its topics for this long, which is 30 s on a stock cluster.
    metadataStoreSessionTimeoutMillis: 15_000,
    loadManagerClassName: 'org.apache.pulsar.broker.loadbalance.impl.ModularLoadManagerImpl',
    // An idle cluster would put every topic on one broker.
    loadBalancerLoadPlacementStrategy: 'org.apache.pulsar.broker.loadbalance.impl.RoundRobinBrokerSelector',
  };
}

function files({ bind, ports }: Site<Port>, settings: Settings): Record<string, string> {
  return {
    'broker.conf': properties({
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
      ...settings,
    }),
    'log4j2.properties': log4j({
      'logger.ready.name': 'org.apache.pulsar.metadata.bookkeeper.BKCluster',
      'logger.ready.level': 'info',
    }),
  };
}

function superuser(secret: string) {
  const key = Buffer.from(secret);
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
