// What a driver needs: the contract, and the errors and findings that it names. Programs import from the package root.
export { type Broker, createBroker } from './broker.ts';
export { type Clock, sleep, systemClock } from './clock.ts';
export type { Destination, Driver, Outgoing, Server } from './contract/driver.ts';
export type { ForeignFailure, LetterCursor, StoredLetter } from './contract/letters.ts';
export type { Expiry, Lock, Replies, ReplyBox, RetryCursor, StoredRetry } from './contract/operations.ts';
export type { Delivery, Marks, ReceiveOptions, Receiver, ReceiverHost, ReceiverLimits } from './contract/receiver.ts';
export { allEnd, type Batching, DONE, LOST, type Result } from './contract/result.ts';
export type { BrokerPlan, Counts, Finding, Mechanism, Names, Resource, Route } from './contract/topology.ts';
export {
  type Content,
  ENVELOPE_HEADER,
  type Headers,
  type HeaderValue,
  type Key,
  type Wire,
  type WireRules,
} from './contract/wire.ts';
export { abortable } from './deadline.ts';
export { type ErrorCode, RedeliverError } from './errors.ts';
export { accessDenied, notProvisioned, resultOf, tooLarge, unreachable } from './kit/driver-errors.ts';
export { checkDeliveryLimit, missing, notChecked } from './kit/findings.ts';
export { tierFor } from './topology/tiers.ts';
