import type { BrokerHandle } from './runner.ts';
import { containerRuns, removeContainer } from './runners/container.ts';
import { processRuns, removeProcess } from './runners/process.ts';

/** Whether a broker that was started with `detached`, perhaps by another process, still runs. */
export function isRunning(handle: BrokerHandle): Promise<boolean> {
  return handle.runner === 'process' ? processRuns(handle) : containerRuns(handle);
}

/** Ends such a broker if it still runs, and deletes its data. */
export function stopDetached(handle: BrokerHandle): Promise<void> {
  return handle.runner === 'process' ? removeProcess(handle) : removeContainer(handle);
}
