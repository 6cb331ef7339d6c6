// The entry point for drivers and sibling packages. Programs import from the package root.
export { batched } from './batcher.ts';
export { type Broker, createBroker, observe } from './broker.ts';
export { asBuffer, textOrBytes } from './bytes.ts';
export { type ChunkLimits, chunks } from './chunks.ts';
export { type Clock, reconnectDelayMs, sleep, systemClock } from './clock.ts';
export { handlersRunning } from './consumer/floor.ts';
export type { Destination, Driver, Outgoing } from './contract/driver.ts';
export type { ForeignFailure, LetterCursor, StoredLetter } from './contract/letters.ts';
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
export { FailureGroups, type FailureKind } from './dead-letters/groups.ts';
export { abortable, sharedController, withDeadline } from './deadline.ts';
export { type ErrorCode, RedeliverError } from './errors.ts';
export { Changes } from './kit/changes.ts';
export { checkDeliveryLimit, checkRetention, missing, missingMarks, notChecked, PROVISION } from './kit/findings.ts';
export { groupBy } from './kit/group-by.ts';
export { hasCode } from './kit/has-code.ts';
export { Lazy } from './kit/lazy.ts';
export { Mailbox } from './kit/mailbox.ts';
export { pollUntil } from './kit/poll.ts';
export { Queue } from './kit/queue.ts';
export { missingAdopted, refusal, refuseErrors } from './kit/refusals.ts';
export { accessDenied, brokerClosed, notProvisioned, resultOf, tooLarge, unreachable } from './kit/troubles.ts';
export type { Move, Observer } from './observer.ts';
export { checkKeys, type Duration, formatMs, invalid, oneOf, show, toInteger, toMs } from './options.ts';
export { bind } from './topology/plan.ts';
export { assertSafe } from './topology/provision.ts';
export { ladderUpTo, SHORTEST_TIER_MS, tierFor } from './topology/tiers.ts';
export { type BrokerUrl, parseBrokerUrl, type UrlShape } from './url.ts';
