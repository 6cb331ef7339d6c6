import { soak } from './soak.ts';

soak('pulsar');
