import { conformance, slowConformance } from '@redeliver/conformance';
import { harness } from './harness.ts';

const { SUITE_URL = '', SUITE_PREFIX: prefix } = process.env;

for (const suite of [conformance, slowConformance]) suite('sqs', () => harness(SUITE_URL, { prefix, waitSeconds: 2 }));
