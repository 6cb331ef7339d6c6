import { slowConformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../sqs/harness.ts';

slowConformance('sqs', () => harness(inject('brokers').sqs));
