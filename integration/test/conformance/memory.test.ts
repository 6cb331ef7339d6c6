import { conformance } from '@redeliver/conformance';
import { harness } from '../memory/harness.ts';

conformance('memory', () => harness());
conformance('memory, retrying in place', () => harness({ retries: 'in-place' }));
