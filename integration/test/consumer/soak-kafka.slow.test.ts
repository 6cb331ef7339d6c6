import { soak } from './soak.ts';

soak('kafka');
