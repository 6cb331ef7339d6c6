import type { ProvidedContext } from 'vitest';
import type { TestProject } from 'vitest/node';
import type { BrokerName } from './catalog.ts';
import type { RunOptions } from './options.ts';
import { startBrokers } from './start-broker.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** The URL of each broker that the global set-up started. */
    brokers: Readonly<Record<BrokerName, string>>;
  }
}

/**
 * A vitest global set-up that starts these brokers once for the whole run. Make it the default export of a file
 * named in `globalSetup`; tests then read `inject('brokers').kafka`.
 */
export function setupBrokers(names: readonly BrokerName[], options?: Omit<RunOptions, 'detached'>) {
  return async (project: TestProject): Promise<() => Promise<void>> => {
    // Tests get only the URLs, so none can restart these brokers.
    const brokers = await startBrokers(names, { durable: false, ...options });
    const urls = Object.fromEntries(brokers.map(({ name, url }) => [name, url]));
    project.provide('brokers', urls as ProvidedContext['brokers']);
    return async () => {
      await Promise.all(brokers.map((broker) => broker.stop()));
    };
  };
}
