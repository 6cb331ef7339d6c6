export { conformance, runScenario, slowConformance } from './conformance.ts';
export type { BareClient, BareMessage, Harness } from './harness.ts';
export { type Faults, startProxy, type TcpProxy } from './proxy.ts';
