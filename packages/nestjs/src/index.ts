export { Consume, ConsumeBatch, type ConsumerOptions } from './decorators.ts';
export { RedeliverHealthIndicator } from './health.ts';
export { RedeliverModule } from './module.ts';
export { REDELIVER_BROKER, type RedeliverOptions } from './options.ts';
export { RedeliverService } from './service.ts';
