import { type Broker, bringUp } from './broker.ts';
import type { BrokerName, PortName } from './catalog.ts';
import { chooseRunner } from './choose-runner.ts';
import { type BrokerOptions, checkOptions, type RunOptions } from './options.ts';

/** Starts a broker on free loopback ports, downloading it first if need be, and resolves when clients can use it. */
export async function startBroker<Name extends BrokerName, const Extra extends string = never>(
  name: Name,
  options?: BrokerOptions<Name, Extra>,
): Promise<Broker<Name, PortName<Name> | Extra>> {
  const [broker] = await startBrokers([name], options);
  return broker as Broker<Name>;
}

/** Starts several brokers at once. If one fails, none is left running. */
export async function startBrokers(names: readonly BrokerName[], options: RunOptions = {}): Promise<Broker[]> {
  const unique = [...new Set(names)];
  for (const name of unique) checkOptions(name, options);
  const runner = await chooseRunner(options.runner);
  await runner.check(unique);

  const results = await Promise.allSettled(unique.map((name) => bringUp(runner, name, options)));
  const started = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) {
    await Promise.all(started.map(({ broker }) => broker.stop()));
    throw failure.reason;
  }
  // Only now, so that an interrupted start leaves no broker whose handle nobody has.
  if (options.detached) for (const instance of started.flatMap(({ instances }) => instances)) instance.detach();
  return started.map(({ broker }) => broker);
}
