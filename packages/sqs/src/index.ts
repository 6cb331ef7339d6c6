export { sqs } from './driver.ts';
export type { SqsEvent, SqsRecord } from './lambda/event.ts';
export { type LambdaHandler, type LambdaOptions, lambdaHandler } from './lambda/handler.ts';
export type { SqsOptions } from './options.ts';
