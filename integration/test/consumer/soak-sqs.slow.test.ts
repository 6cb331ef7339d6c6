import { soak } from './soak.ts';

soak('sqs');
