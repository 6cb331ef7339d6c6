import { readFileSync } from 'node:fs';
import { BrokerError } from '../broker-error.ts';
import {
  type Description,
  hosts,
  type Launch,
  resolveSettings,
  type Settings,
  type SettingsOption,
  type Site,
} from '../description.ts';
import { java, properties, quickStart } from './jvm.ts';

export interface RocketMQOptions {
  /** Whether the proxy reaches the broker over the network or calls it directly. Default `cluster`. */
  readonly proxyMode?: 'cluster' | 'local';
  /** Makes the proxy and the broker refuse every request that is not signed with this key. */
  readonly credentials?: { readonly accessKey: string; readonly secretKey: string };
  /** Merged into the proxy's configuration. It takes TLS too, on the same port and self-signed unless told. */
  readonly proxySettings?: SettingsOption;
}

const launcher = new URL('../../assets/RocketMQ.java', import.meta.url);

type Port = 'proxy' | 'namesrv' | 'vip' | 'spare' | 'broker';
const brokerName = (node: number) => `broker-${'abcdefghi'[node]}`;

/**
 * A name server, a broker and a gRPC proxy in one JVM. In a cluster each node is a broker without replicas, and the
 * name server and the proxy are shared. Settings go into broker.conf.
 */
export const rocketmq: Description<Port, RocketMQOptions> = {
  // The broker also takes the port two below its own.
  ports: ['proxy', 'namesrv', 'vip', 'spare', 'broker'],
  options: ['proxyMode', 'credentials', 'proxySettings'],
  download: { jars: ['namesrv', 'broker', 'proxy'].map((part) => `org.apache.rocketmq:rocketmq-${part}:5.5.1`) },
  programs: ['java', 'javac'],
  // 5.5.1 has no image.
  image: { name: 'apache/rocketmq:5.5.0', jars: '/home/rocketmq/rocketmq-5.5.0/lib/*' },
  url: (nodes) => `rocketmq://${hosts(nodes.slice(0, 1), 'proxy')}?namesrv=${hosts(nodes.slice(0, 1), 'namesrv')}`,
  nodeName: ({ node }) => brokerName(node),
  shared: {
    ports: ['proxy', 'namesrv'],
    launch(site, settings, options) {
      if (options.proxyMode === 'local') {
        throw new BrokerError('INVALID_OPTION', "A 'local' proxy serves one broker. Leave out proxyMode or nodes.");
      }
      const { ready, ...launch } = launchParts(['namesrv', 'proxy'], site, settings, options);
      return { ...launch, ready: (output) => output.includes('name server ready'), serving: ready };
    },
  },
  launch: (site, settings, options, { nodes }) =>
    launchParts(nodes.length > 1 ? ['broker'] : ['namesrv', 'broker', 'proxy'], site, settings, options),
};

function launchParts(parts: readonly string[], site: Site<Port>, settings: Settings, options: RocketMQOptions): Launch {
  const { proxyMode = 'cluster', credentials, proxySettings } = options;
  const { dir, bind, ports } = site;
  const namesrvAddr = `127.0.0.1:${ports.namesrv}`;
  const auth = credentials && {
    authenticationEnabled: true,
    innerClientAuthenticationCredentials: JSON.stringify(credentials),
  };
  const broker = {
    brokerClusterName: 'DefaultCluster',
    brokerName: brokerName(site.node),
    namesrvAddr,
    bindAddress: bind,
    brokerIP1: '127.0.0.1',
    brokerIP2: '127.0.0.1',
    listenPort: ports.broker,
    storePathRootDir: `${dir}/store`,
    // A stock broker turns away a send that has queued for 200 ms, which a busy test machine soon reaches.
    brokerFastFailureEnable: false,
    // The stock sizes would take gigabytes before the first message.
    mappedFileSizeCommitLog: 128 << 20,
    mappedFileSizeConsumeQueue: 200_000,
    mappedFileSizeTimerLog: 10 << 20,
    maxHashSlotNum: 10_000,
    maxIndexNum: 400_000,
    enableCompaction: false,
    reviveQueueNum: 1,
    ...(auth && {
      ...auth,
      authenticationMetadataProvider:
        'org.apache.rocketmq.auth.authentication.provider.LocalAuthenticationMetadataProvider',
    }),
    ...settings,
  };
  const proxy = {
    proxyMode,
    rocketMQClusterName: 'DefaultCluster',
    namesrvAddr,
    grpcServerPort: ports.proxy,
    localServeAddr: '127.0.0.1',
    useEndpointPortFromRequest: true,
    enablePrintJstack: false,
    rocketmqMQClientNum: 1,
    // A stock proxy takes 20 seconds to see a change to a topic or a group.
    topicRouteServiceCacheRefreshSeconds: 1,
    topicConfigCacheRefreshSeconds: 1,
    subscriptionGroupConfigCacheRefreshSeconds: 1,
    ...(auth && {
      ...auth,
      authenticationMetadataProvider: 'org.apache.rocketmq.proxy.auth.ProxyAuthenticationMetadataProvider',
      enableAclRpcHookForClusterMode: true,
    }),
    ...resolveSettings(proxySettings, site),
  };
  return {
    files: {
      'namesrv.conf': properties({ bindAddress: bind, listenPort: ports.namesrv, scanAvailableNameSrv: false }),
      'broker.conf': properties(broker),
      'proxy.json': JSON.stringify(proxy, null, 2),
      'RocketMQ.java': readFileSync(launcher),
      'classes/META-INF/service/org.apache.rocketmq.store.ha.HAService': 'RocketMQ$NoReplication',
    },
    // Without the two name server properties, the proxy's own client would ask an outside host for the address.
    script: `
      test -f classes/RocketMQ.class || javac -J${quickStart} -proc:none -cp "$JARS" -d classes RocketMQ.java
      JARS="classes:$JARS"
      exec ${java('java.base/java.nio', 'java.base/sun.nio.ch')} ${parts.length < 3 ? quickStart : ''} \\
        -Drocketmq.home.dir="$PWD" -Drocketmq.namesrv.addr=${namesrvAddr} -Drocketmq.namesrv.domain=127.0.0.1 \\
        RocketMQ ${bind} ${parts.join(' ')}`,
    ready: (output) => output.includes('all parts ready'),
  };
}
