import { slowConformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../pulsar/harness.ts';

slowConformance('pulsar', () => harness(inject('brokers').pulsar));
