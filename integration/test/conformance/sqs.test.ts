import { conformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../sqs/harness.ts';

conformance('sqs', () => harness(inject('brokers').sqs));
