import type { Content } from '../contract/wire.ts';
import { FailedMessage } from '../operations/message.ts';
import type { SelectOptions } from '../operations/selection.ts';
import type { Failure } from './failure.ts';

export class DeadLetter extends FailedMessage<Failure> {
  /** It lies in a queue that subscriptions may share, and does not say whose it is. */
  readonly unowned: boolean;

  constructor(content: Content, failure: Failure, unowned = false) {
    super(content, failure);
    this.unowned = unowned;
  }
}

export type Letters = Iterable<DeadLetter> | AsyncIterable<DeadLetter>;
export type ReadOptions = SelectOptions<DeadLetter>;
export type Where = NonNullable<ReadOptions['where']>;
