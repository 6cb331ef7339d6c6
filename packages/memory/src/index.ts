export type { Call, Faults, Interceptor } from './faults.ts';
export { type MemoryBroker, type MemoryOptions, memory } from './memory.ts';
export { type Outcome, watchOutcomes } from './outcomes.ts';
