import { conformance, slowConformance } from '@redeliver/conformance';
import { afterAll } from 'vitest';
import { harness } from './harness.ts';
import { startMoto } from './moto.ts';

const moto = await startMoto();
afterAll(moto.stop);

for (const suite of [conformance, slowConformance]) suite('sqs on moto', () => harness(moto.url));
