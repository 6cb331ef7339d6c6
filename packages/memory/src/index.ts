export type { Call, Faults, Interceptor } from './faults.ts';
export { type MemoryBroker, type MemoryOptions, memory } from './memory.ts';
