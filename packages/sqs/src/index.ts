export { sqs } from './driver.ts';
export type { SqsOptions } from './options.ts';
