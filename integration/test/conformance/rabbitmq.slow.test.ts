import { slowConformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../rabbitmq/harness.ts';

slowConformance('rabbitmq', () => harness(inject('brokers').rabbitmq));
