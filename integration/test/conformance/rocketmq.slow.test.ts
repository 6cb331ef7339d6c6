import { slowConformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../rocketmq/harness.ts';

slowConformance('rocketmq', () => harness(inject('brokers').rocketmq));
