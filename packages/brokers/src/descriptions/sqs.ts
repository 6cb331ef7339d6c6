import { type Description, hosts } from '../description.ts';
import { java } from './jvm.ts';

const version = '1.7.1';

/** ElasticMQ, which speaks the SQS protocol. Settings are paths in its HOCON file. */
export const sqs: Description<'http', { readonly durable?: boolean }> = {
  ports: ['http'],
  options: [],
  download: { jars: [`org.elasticmq:elasticmq-server_2.13:${version}`] },
  programs: ['java'],
  image: { name: `softwaremill/elasticmq:${version}`, jars: '/opt/elasticmq/elasticmq-server.jar' },
  // With credentials in the URL, no AWS client goes looking for real ones.
  url: (nodes) => `sqs://test:test@us-east-1?endpoint=http://${hosts(nodes, 'http')}`,
  nodeName: () => 'elasticmq',

  launch({ dir, bind, ports }, settings, { durable = true }) {
    const config = {
      'node-address.host': '127.0.0.1',
      'node-address.port': ports.http,
      'rest-sqs.bind-hostname': bind,
      'rest-sqs.bind-port': ports.http,
      'rest-sqs.sqs-limits': 'strict',
      'aws.region': 'us-east-1',
      'aws.accountId': '000000000000',
      'messages-storage.enabled': durable,
      // By default H2 writes half a second after it commits, and a kill would lose accepted messages.
      'messages-storage.uri': `jdbc:h2:${dir}/data;WRITE_DELAY=0`,
      ...settings,
    };
    const lines = Object.entries(config).map(([path, value]) => `${path} = ${JSON.stringify(value)}\n`);
    return {
      files: { 'elasticmq.conf': `include classpath("application.conf")\n${lines.join('')}` },
      script: `exec ${java()} -Dconfig.file=elasticmq.conf org.elasticmq.server.Main`,
      ready: (output) => output.includes(') started in '),
    };
  },
};
