import type { BrokerHandle } from './runner.ts';
import { containerRuns, removeContainer } from './runners/container.ts';
import { processRuns, removeProcess } from './runners/process.ts';

/** Whether a broker that was started with `detached`, perhaps by another process, still runs with all of its nodes. */
export async function isRunning(handle: BrokerHandle): Promise<boolean> {
  if (handle.runner === 'cluster') return (await Promise.all(handle.parts.map(isRunning))).every(Boolean);
  return handle.runner === 'process' ? processRuns(handle) : containerRuns(handle);
}

/** Ends such a broker if it still runs, and deletes its data. */
export async function stopDetached(handle: BrokerHandle): Promise<void> {
  if (handle.runner === 'cluster') for (const part of handle.parts) await stopDetached(part);
  else await (handle.runner === 'process' ? removeProcess(handle) : removeContainer(handle));
}
