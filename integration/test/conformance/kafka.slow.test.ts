import { slowConformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../kafka/harness.ts';

slowConformance('kafka', () => harness(inject('brokers').kafka));
