import { conformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../pulsar/harness.ts';

conformance('pulsar', () => harness(inject('brokers').pulsar));
