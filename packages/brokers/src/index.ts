export type { Broker } from './broker.ts';
export { BrokerError, type BrokerErrorCode } from './broker-error.ts';
export { type BrokerName, brokerName, brokerNames } from './catalog.ts';
export type { Settings, Site } from './description.ts';
export { isRunning, stopDetached } from './detached.ts';
export type { BrokerNode } from './node.ts';
export type { BrokerOptions, RunOptions } from './options.ts';
export type { BrokerHandle, RunnerName } from './runner.ts';
export { startBroker, startBrokers } from './start-broker.ts';
