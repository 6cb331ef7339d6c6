import type { Trial } from './trial.ts';

/** Throws if the driver breaks the promise that the scenario is named for. */
export type Scenario = (trial: Trial) => Promise<void>;

/** Scenarios by their promise. */
export type Scenarios = Readonly<Record<string, Scenario>>;
