import { slowConformance } from '@redeliver/conformance';
import { harness } from '../memory/harness.ts';

slowConformance('memory', () => harness());
slowConformance('memory, retrying in place', () => harness({ retries: 'in-place' }));
