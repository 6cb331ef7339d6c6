import { setTimeout as delay } from 'node:timers/promises';
import {
  type Broker,
  consume,
  deadLetters,
  definePolicy,
  fixed,
  NonRetryableError,
  type PolicyOptions,
  provision,
  publish,
  type Subscription,
} from '@redeliver/core';

/** The default budgets for attempts and crashes, with waits that need few queues. */
export const WORKER_POLICY: PolicyOptions = { backoff: fixed(200), maxDelay: '1s' };

/** What a process is to do. It crosses to the process as JSON. */
export interface WorkerTask extends Omit<Subscription, 'policy'> {
  readonly leaseMs: number;
  /** How long a healthy message takes. */
  readonly handlerMs: number;
  /** How long a fatal message takes to kill. */
  readonly killAfterMs: number;
  /** Also provision, publish and read dead letters, so that every kind of connection is open. */
  readonly openEverything: boolean;
  /** Instead of consuming, start a purge that never ends. */
  readonly holdLock?: boolean;
}

export function taskFor(
  { policy: _policy, ...route }: Subscription,
  choices: Partial<WorkerTask> & { leaseMs: number },
): WorkerTask {
  return { ...route, handlerMs: 20, killAfterMs: 0, openEverything: false, ...choices };
}

export interface Report {
  readonly kind: 'ready' | 'started' | 'handled' | 'error';
  readonly text: string;
}

/** What a task can do to the process that runs it. */
export interface Host {
  report(report: Report): void;
  die(): void;
}

/** Consumes until the broker is closed. A message whose body ends in `fatal` kills the process. */
export async function runTask(broker: Broker, task: WorkerTask, host: Host): Promise<void> {
  const { leaseMs, handlerMs, killAfterMs, openEverything, holdLock, ...route } = task;
  const subscription = { ...route, policy: definePolicy(WORKER_POLICY) };
  if (holdLock) {
    const onProgress = (): void => host.report({ kind: 'ready', text: '' });
    return void (await deadLetters(broker, subscription).purge({ rate: 0.001, onProgress }));
  }
  if (openEverything) await provision(broker, subscription);
  const consumer = await consume(broker, {
    ...subscription,
    concurrency: 20,
    lease: leaseMs,
    async handle(message) {
      const text = message.text();
      host.report({ kind: 'started', text });
      if (text === 'refused') throw new NonRetryableError('card declined');
      if (text.endsWith('fatal')) {
        if (killAfterMs > 0) await delay(killAfterMs);
        return host.die();
      }
      await delay(handlerMs);
      host.report({ kind: 'handled', text });
    },
  });
  consumer.on('error', ({ code, message }) => host.report({ kind: 'error', text: `${code}: ${message}` }));
  if (openEverything) {
    const deadLettered = new Promise((resolve) => consumer.on('dead-letter', resolve));
    await Promise.all([deadLettered, publish(broker, task.source, [{ body: 'healthy' }, { body: 'refused' }])]);
    const letters = deadLetters(broker, subscription);
    await letters.count();
    for await (const _letter of letters.list()) break;
  }
  host.report({ kind: 'ready', text: '' });
}
