import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { brokerNames } from '@redeliver/brokers';
import { connect, consume, provision, publish } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';
import { instrument } from '@redeliver/otel';
import { pulsar } from '@redeliver/pulsar';
import { rabbitmq } from '@redeliver/rabbitmq';
import { rocketmq } from '@redeliver/rocketmq';
import { sqs } from '@redeliver/sqs';
import { inject, it } from 'vitest';
import { uniqueName } from '../harnesses.ts';

it.concurrent.for(brokerNames)(
  'connects to %s by its URL, and names it as the conventions do',
  async (name, { expect }) => {
    const url = inject('brokers')[name];
    await using broker = connect(url, [sqs, rabbitmq, kafka, rocketmq, pulsar]);
    const exporter = new InMemorySpanExporter();
    instrument(broker, {
      tracerProvider: new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
    });
    const source = uniqueName('traced');
    const subscription = { source, group: source, policy: { attempts: 1, maxDelay: '1s' } };
    await provision(broker, subscription);
    await publish(broker, source, { subject: 'order.paid', body: 'order' });
    const consumer = await consume(broker, { ...subscription, handle() {} });
    await new Promise((resolve) => consumer.on('handled', resolve));

    const [sent, processed] = exporter.getFinishedSpans().map(({ attributes }) => attributes);
    for (const attributes of [sent, processed]) {
      expect(url).toContain(`${attributes['server.address']}:${attributes['server.port']}`);
      expect(attributes['messaging.rocketmq.namespace']).toBe(name === 'rocketmq' ? '' : undefined);
    }
    const routed = `${source}:order.paid`;
    expect([sent, processed].map((attributes) => attributes['messaging.destination.name'])).toEqual(
      name === 'rabbitmq' ? [routed, `${routed}:redeliver:${source}:${source}`] : [source, source],
    );
  },
);
