import { expect } from 'vitest';
import type { Group } from '../group.ts';
import type { Trial } from '../trial.ts';
import { simulateWorker, spawnWorker, type Worker } from './process.ts';
import { type Report, taskFor, type WorkerTask } from './task.ts';

/** What one crash may cost beyond the lease and the broker's lateness: a process starts, and its group takes it in. */
const RESTART_MS = 20_000;

/** Runs consumer processes, and starts another whenever one is killed. */
export class Supervisor {
  crashes = 0;
  /** Handlers that have started. */
  started = 0;
  /** Messages that have succeeded, in the order in which they first did. */
  readonly handled = new Set<string>();
  readonly #trial: Trial;
  readonly #group: Group;
  readonly #task: WorkerTask;
  readonly #workers = new Set<Worker>();
  readonly #loops: Promise<void>[];
  #failure: unknown;
  #closed = false;

  constructor(trial: Trial, group: Group, { processes, ...pace }: { processes: number } & Partial<WorkerTask>) {
    this.#trial = trial;
    this.#group = group;
    this.#task = taskFor(group.subscription, { leaseMs: trial.leaseMs(3000), ...pace });
    this.#loops = Array.from({ length: processes }, () =>
      this.#supervise().catch((failure) => {
        this.#failure = failure;
      }),
    );
  }

  async #supervise(): Promise<void> {
    const { harness } = this.#trial;
    const listen = ({ kind, text }: Report): void => {
      if (kind === 'started') this.started++;
      if (kind === 'handled') this.handled.add(text);
      if (kind === 'error') this.#group.reported.add(text);
    };
    while (!this.#closed) {
      const worker = harness.simulation
        ? simulateWorker(harness.simulation, this.#task, listen)
        : spawnWorker(harness, this.#task, listen);
      this.#workers.add(worker);
      await worker.ended.finally(() => this.#workers.delete(worker));
      if (!this.#closed) this.crashes++;
    }
  }

  /** As `kill -9` from outside would. */
  async kill(): Promise<void> {
    const workers = [...this.#workers];
    for (const worker of workers) worker.kill();
    await Promise.allSettled(workers.map(({ ended }) => ended));
  }

  /** Waits until every message has ended, one way or the other. It fails as soon as crashes pass the budget. */
  async finish(names: readonly string[], mostCrashes: number): Promise<void> {
    const group = this.#group;
    const isOver = async (): Promise<boolean> => {
      if (this.#failure) throw this.#failure;
      expect(this.crashes, 'crashes').toBeLessThanOrEqual(mostCrashes);
      if (this.started === 0 || (await group.unsettled()) > 0) return false;
      const dead = await group.deadNames();
      return names.every((name) => this.handled.has(name) || dead.includes(name));
    };
    const extraMs = mostCrashes * (this.#task.leaseMs + group.plan.latenessMs + RESTART_MS);
    await this.#trial.until('the processes have ended every message', isOver, { everyMs: 1000, extraMs });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.kill();
    await Promise.all(this.#loops);
  }
}
