import { conformance } from '@redeliver/conformance';
import { inject } from 'vitest';
import { harness } from '../rabbitmq/harness.ts';

conformance('rabbitmq', () => harness(inject('brokers').rabbitmq));
