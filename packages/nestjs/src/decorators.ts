import { SetMetadata } from '@nestjs/common';
import type { ConsumeOptions } from '@redeliver/core';

/** All that `consume` takes, but for the handler, which is the method. */
export type ConsumerOptions<T = unknown> = Omit<ConsumeOptions<T>, 'handle' | 'handleBatch'>;

/** The options, or a function of the provider that gives them, for values that were injected into it. */
type Given<T, Provider> =
  ConsumerOptions<T> | ((provider: Provider) => ConsumerOptions<T> | Promise<ConsumerOptions<T>>);

export interface Declaration {
  readonly as: 'handle' | 'handleBatch';
  readonly options: Given<unknown, object>;
}

const DECLARATIONS = 'redeliver:consumers';

/** A method may have several decorators, as for several sources. */
export function declarationsOf(method: object): readonly Declaration[] {
  return Reflect.getMetadata(DECLARATIONS, method) ?? [];
}

function declare(as: Declaration['as'], options: unknown): MethodDecorator {
  return (target, name, descriptor) =>
    SetMetadata(DECLARATIONS, [{ as, options }, ...declarationsOf(descriptor.value as object)])(
      target,
      name,
      descriptor,
    );
}

/** Runs a provider's or a controller's method as `handle`, with `(message, context)`, while the application runs. */
export function Consume<T = undefined, Provider = never>(options: Given<T, Provider>): MethodDecorator {
  return declare('handle', options);
}

/** Runs the method as `handleBatch`, with `(messages, context)`. */
export function ConsumeBatch<T = undefined, Provider = never>(options: Given<T, Provider>): MethodDecorator {
  return declare('handleBatch', options);
}
