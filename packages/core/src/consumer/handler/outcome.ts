import { RedeliverError } from '../../errors.ts';
import { chainOf, fieldOf } from '../../policy/thrown.ts';

export interface Failed {
  readonly error: unknown;
}

/** How one message's run ended. `interrupted` is no failure: the message goes back as it came. */
export type Outcome = 'succeeded' | 'interrupted' | Failed;

/** The handler or a middleware left it unknown whether the work was done. No rule may discard a message for that. */
export class HandlerMistake extends RedeliverError {
  readonly #brand = true;

  constructor(message: string) {
    super('CALLBACK_FAILED', message);
  }

  /** `instanceof` throws on a revoked proxy, which a handler may throw. */
  static is(thrown: unknown): thrown is HandlerMistake {
    return typeof thrown === 'object' && thrown !== null && #brand in thrown && thrown.#brand;
  }
}

/** The handler used another broker, which the same shutdown had closed first. That says nothing about the message. */
export function metShutdown(outcome: Outcome): boolean {
  const isClosed = (error: unknown): boolean =>
    fieldOf(error, 'name') === 'RedeliverError' && fieldOf(error, 'code') === 'CLOSED';
  return typeof outcome === 'object' && chainOf(outcome.error).some(isClosed);
}
