import { conformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../rocketmq/harness.ts';

conformance('rocketmq', () => harness(inject('brokers').rocketmq));
