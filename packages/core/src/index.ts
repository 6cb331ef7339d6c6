export type { Broker } from './broker.ts';
export { type ErrorCode, RedeliverError } from './errors.ts';
