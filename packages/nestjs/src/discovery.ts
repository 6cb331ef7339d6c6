import { type DiscoveryService, MetadataScanner } from '@nestjs/core';
import { type ConsumeOptions, RedeliverError } from '@redeliver/core';
import { isObservable, lastValueFrom } from 'rxjs';
import { declarationsOf } from './decorators.ts';

type Instance = Record<string, (...args: unknown[]) => unknown>;
type Wrapper = ReturnType<DiscoveryService['getProviders']>[number];

/** Each provider, controller and module class once, also where several tokens stand for one object. */
function instancesOf(discovery: DiscoveryService): Map<Instance, Wrapper> {
  const wrappers = [...discovery.getProviders(), ...discovery.getControllers()];
  const objects = wrappers.filter(({ instance }) => typeof instance === 'object' && instance !== null);
  return new Map(objects.map((wrapper) => [wrapper.instance, wrapper]));
}

/** What to give `consume` for each decorated method of the application. */
export async function findConsumers(discovery: DiscoveryService): Promise<ConsumeOptions<unknown>[]> {
  const scanner = new MetadataScanner();
  const found: ConsumeOptions<unknown>[] = [];
  for (const [instance, wrapper] of instancesOf(discovery)) {
    const prototype = Object.getPrototypeOf(instance);
    for (const name of scanner.getAllMethodNames(prototype)) {
      for (const { as, options } of declarationsOf(prototype[name])) {
        if (wrapper.isTransient || !wrapper.isDependencyTreeStatic()) throw notSingleton(`${wrapper.name}.${name}`);
        const given = typeof options === 'function' ? await options(instance) : options;
        found.push({ ...given, [as]: (...args: unknown[]) => awaitable(instance[name]?.(...args)) });
      }
    }
  }
  return found;
}

/** Nest's own clients return Observables, which do nothing until someone subscribes. */
function awaitable(returned: unknown): unknown {
  if (returned instanceof Promise) return returned.then(awaitable);
  return isObservable(returned) ? lastValueFrom(returned, { defaultValue: undefined }) : returned;
}

function notSingleton(method: string): RedeliverError {
  return new RedeliverError(
    'UNSUPPORTED',
    `${method} consumes messages, but its class is transient or request-scoped, or depends on a request-scoped provider. ` +
      'Move the method to a singleton, and resolve scoped providers there with ModuleRef.',
  );
}

/**
 * Has every `onModuleDestroy` wait for `first`. That hook is Nest's earliest at shutdown, and it is where providers close
 * the pools that running handlers still use. Nest has no way to put one module's hook before all others.
 */
export function beforeAnyDestroyHook(discovery: DiscoveryService, first: () => Promise<void>): void {
  for (const instance of instancesOf(discovery).keys()) {
    const hook = instance.onModuleDestroy;
    if (typeof hook !== 'function') continue;
    Reflect.set(instance, 'onModuleDestroy', (...args: unknown[]) => first().then(() => hook.apply(instance, args)));
  }
}
