import type { Description } from '../description.ts';
import { java, log4j, properties } from './jvm.ts';

const version = '4.2.2';
const clusterId = 'cmVkZWxpdmVyLWthZmthMQ';

/** One KRaft node, both broker and controller. Settings go into server.properties. */
export const kafka: Description<'plaintext' | 'controller'> = {
  ports: ['plaintext', 'controller'],
  options: [],
  download: { jars: [`org.apache.kafka:kafka_2.13:${version}`, 'org.apache.logging.log4j:log4j-slf4j-impl:2.25.5'] },
  programs: ['java'],
  image: { name: `apache/kafka:${version}`, jars: '/opt/kafka/libs/*' },

  launch: ({ dir, bind, ports }, settings) => ({
    files: {
      'server.properties': properties({
        'process.roles': 'broker,controller',
        'node.id': 1,
        'controller.quorum.voters': `1@127.0.0.1:${ports.controller}`,
        'controller.listener.names': 'CONTROLLER',
        listeners: `PLAINTEXT://${bind}:${ports.plaintext},CONTROLLER://127.0.0.1:${ports.controller}`,
        'advertised.listeners': `PLAINTEXT://127.0.0.1:${ports.plaintext}`,
        'listener.security.protocol.map':
          'CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL',
        'log.dirs': `${dir}/data`,
        'auto.create.topics.enable': false,
        'offsets.topic.replication.factor': 1,
        'offsets.topic.num.partitions': 1,
        'transaction.state.log.replication.factor': 1,
        'transaction.state.log.min.isr': 1,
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
        ${java()} -XX:TieredStopAtLevel=1 kafka.tools.StorageTool format -t ${clusterId} -c server.properties
      exec ${java()} kafka.Kafka server.properties`,
    url: `kafka://127.0.0.1:${ports.plaintext}`,
    ready: (output) => output.includes('Kafka Server started'),
  }),
};
