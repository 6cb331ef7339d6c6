import { conformance, slowConformance } from '@redeliver/conformance';
import { afterAll } from 'vitest';
import { obtainBrokers } from '../../src/brokers/obtain.ts';
import { awsRules } from './aws-rules.ts';
import { startFront } from './front.ts';
import { harness } from './harness.ts';

const seed = Number(process.env.FAULT_SEED ?? 1);
const [elasticMq] = await obtainBrokers(['sqs']);
const front = await startFront(elasticMq.url, awsRules(seed), { record: false });
afterAll(async () => {
  front.close();
  await elasticMq.stop();
});

for (const suite of [conformance, slowConformance]) {
  suite(`sqs under AWS's rules, seed ${seed}`, () => harness(front.url, { bareUrl: elasticMq.url }));
}
