import { soak } from './soak.ts';

soak('rabbitmq');
