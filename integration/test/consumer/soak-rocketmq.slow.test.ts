import { soak } from './soak.ts';

soak('rocketmq');
