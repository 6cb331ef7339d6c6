import type { BrokerName } from './catalog.ts';
import type { Launch, Site } from './description.ts';

export type RunnerName = 'process' | 'container';

/** Plain JSON by which another process can find a detached broker. */
export type BrokerHandle =
  | { readonly runner: 'process'; readonly pid: number; readonly dir: string }
  | { readonly runner: 'container'; readonly id: string }
  | { readonly runner: 'cluster'; readonly parts: readonly BrokerHandle[] };

/** What a runner is asked to create. */
export interface InstanceSpec {
  readonly name: BrokerName;
  /** The ports to open to this machine, or the instance that has opened them and whose loopback this one shares. */
  readonly network: { readonly ports: readonly number[] } | { readonly of: Instance };
  readonly image: string | undefined;
  readonly detached: boolean;
  launch(place: Pick<Site, 'dir' | 'bind'>): Launch;
}

/** One node's files and data, and the process or container that serves them. Calls never overlap. */
export interface Instance {
  readonly launch: Launch;
  handle(): BrokerHandle;
  /** Does not wait until the broker is ready. */
  start(): Promise<void>;
  running(): Promise<boolean>;
  /** What the broker has printed since the last `start`. */
  output(): Promise<string>;
  /** Resolves once the broker is gone, killing it if it outlasts `graceMs`. Its data stays. */
  halt(graceMs: number): Promise<void>;
  /** Suspends or resumes it, if it runs. */
  signal(signal: 'SIGSTOP' | 'SIGCONT'): Promise<void>;
  /** Lets a broker that was created as `detached` outlive this process from now on. */
  detach(): void;
  /** Kills the broker and deletes its data. */
  remove(): Promise<void>;
}

/** How brokers are run. */
export interface Runner {
  /** Throws one error that names all that this machine lacks for these brokers. */
  check(names: readonly BrokerName[]): Promise<void>;
  /** Fetches the broker if need be and writes its files. */
  create(spec: InstanceSpec): Promise<Instance>;
}
