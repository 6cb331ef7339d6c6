import { type Description, hosts, type Settings } from '../description.ts';
import { java, log4j, properties, quickStart } from './jvm.ts';

const version = '4.2.2';
const clusterId = 'cmVkZWxpdmVyLWthZmthMQ';

/** KRaft nodes, each both broker and controller. Settings go into server.properties. */
export const kafka: Description<'plaintext' | 'controller'> = {
  ports: ['plaintext', 'controller'],
  options: [],
  download: { jars: [`org.apache.kafka:kafka_2.13:${version}`, 'org.apache.logging.log4j:log4j-slf4j-impl:2.25.5'] },
  programs: ['java'],
  image: { name: `apache/kafka:${version}`, jars: '/opt/kafka/libs/*' },
  url: (nodes) => `kafka://${hosts(nodes, 'plaintext')}`,
  nodeName: ({ node }) => String(node + 1),
  // Kafka needs no service beside it. This only holds the network that containers share.
  shared: { ports: [], launch: () => ({ files: {}, script: 'exec sleep 2147483647', ready: () => true }) },

  launch: ({ dir, bind, ports, node }, settings, _, { nodes }) => ({
    files: {
      'server.properties': properties({
        'process.roles': 'broker,controller',
        'node.id': node + 1,
        'controller.quorum.voters': nodes.map(({ controller }, at) => `${at + 1}@127.0.0.1:${controller}`).join(','),
        'controller.listener.names': 'CONTROLLER',
        listeners: `PLAINTEXT://${bind}:${ports.plaintext},CONTROLLER://127.0.0.1:${ports.controller}`,
        'advertised.listeners': `PLAINTEXT://127.0.0.1:${ports.plaintext}`,
        'listener.security.protocol.map':
          'CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL',
        'log.dirs': `${dir}/data`,
        'auto.create.topics.enable': false,
        ...replication(nodes.length),
        // So that every node coordinates some groups.
        'offsets.topic.num.partitions': nodes.length,
        'transaction.state.log.num.partitions': 1,
        // Groups form at once, and notice a dead member within a second if asked to.
        'group.initial.rebalance.delay.ms': 0,
        'group.min.session.timeout.ms': 1000,
        // Small enough for thousands of topics.
        'log.index.size.max.bytes': 1 << 20,
        'log.cleaner.dedupe.buffer.size': 8 << 20,
        ...settings,
      }),
      'log4j2.properties': log4j({ 'logger.ready.name': 'kafka.server.KafkaRaftServer', 'logger.ready.level': 'info' }),
    },
    script: `
      test -f data/meta.properties ||
        ${java()} ${quickStart} kafka.tools.StorageTool format -t ${clusterId} -c server.properties
      exec ${java()} ${nodes.length > 1 ? quickStart : ''} kafka.Kafka server.properties`,
    ready: (output) => output.includes('Kafka Server started'),
  }),
};

/** As in production: three copies, of which a write needs two. */
function replication(nodes: number): Settings {
  const copies = Math.min(nodes, 3);
  const needed = Math.max(copies - 1, 1);
  return {
    'default.replication.factor': copies,
    'min.insync.replicas': needed,
    'offsets.topic.replication.factor': copies,
    'transaction.state.log.replication.factor': copies,
    'transaction.state.log.min.isr': needed,
  };
}
