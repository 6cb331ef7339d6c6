import { conformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../kafka/harness.ts';

conformance('kafka', () => harness(inject('brokers').kafka));
