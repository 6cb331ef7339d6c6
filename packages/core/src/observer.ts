import type { Message } from './consumer/handler/message.ts';
import type { Route } from './contract/topology.ts';
import type { Content } from './contract/wire.ts';
import type { Failure } from './dead-letters/failure.ts';
import type { ErrorInfo } from './envelope/error-info.ts';

/** Where telemetry joins a broker. No method may throw an error of its own. */
export interface Observer {
  /** Calls `send` once, with the messages or with copies that have more headers. */
  publish(source: string, messages: Content[], send: (messages: Content[]) => Promise<void>): Promise<void>;
  /** Calls `start` at once. Returns what to call when the run ends, with its first error, scrubbed and redacted. */
  process(route: Route, messages: Message<unknown>[], start: () => void): (error: ErrorInfo | undefined) => void;
  /** The broker has confirmed it. */
  moved(route: Route, content: Content, move: Move): void;
}

export type Move =
  { readonly kind: 'retry' | 'discard' } | { readonly kind: 'dead-letter' | 'redrive'; readonly failure: Failure };
