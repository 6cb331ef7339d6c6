import { setTimeout as delay } from 'node:timers/promises';
import { BrokerError, lastLines } from './broker-error.ts';
import type { Launch } from './description.ts';
import type { BrokerHandle, Instance } from './runner.ts';

export const shutdownGraceMs = 30_000;

/** What can be done to a node, or to a whole broker. Calls take effect in order, and each resolves once it has. */
export interface Controls {
  /** Shuts it down in good order, and starts it on the same data. */
  restart(): Promise<void>;
  /** Ends it as a crash would. Its data stays. */
  kill(): Promise<void>;
  /** Suspends it, as a long pause or a dead network would: connections stay open and nothing answers. */
  freeze(): Promise<void>;
  /** Lets it go on after `freeze`. */
  thaw(): Promise<void>;
  /** Starts it on the same data after `kill`, or thaws it. Resolves when it is ready, for which it may need a quorum. */
  start(): Promise<void>;
}

/** One server of a broker. */
export interface BrokerNode<Port extends string = string> extends Controls {
  /** What the broker calls it: Kafka's node id, RabbitMQ's node name, RocketMQ's broker name or Pulsar's broker id. */
  readonly name: string;
  /** Like the broker's URL, with only this node's address. */
  readonly url: string;
  readonly ports: Readonly<Record<Port, number>>;
  readonly handle: BrokerHandle;
}

/** Runs steps one after another, and refuses any after the last. */
export class SerialQueue {
  #previous: Promise<unknown> = Promise.resolve();
  #last: Promise<void> | undefined;
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  async add(step: () => Promise<unknown>): Promise<void> {
    if (this.#last) {
      throw new BrokerError('STOPPED', `This ${this.#name} was stopped and its data is gone. Use kill() to keep it.`);
    }
    const result = this.#previous.then(step);
    this.#previous = result.catch(() => {});
    await result;
  }

  finish(step: () => Promise<unknown>): Promise<void> {
    this.#last ??= this.add(step);
    return this.#last;
  }
}

export interface Supervised {
  readonly instance: Instance;
  readonly controls: Controls;
  halt(graceMs: number): Promise<void>;
  /** Waits until the instance has printed what `test` looks for. */
  until(test: Launch['ready']): Promise<void>;
  remove(): Promise<void>;
}

/** Puts the calls to one process or container in order, and waits for each start. */
export function supervise(label: string, instance: Instance, startTimeoutMs: number): Supervised {
  const steps = new SerialQueue(label);
  let removing = false;

  async function until(test: Launch['ready']): Promise<void> {
    const deadline = performance.now() + startTimeoutMs;
    while (!(await test(await instance.output()))) {
      if (removing) throw new BrokerError('STOPPED', `${label} was stopped while it was starting.`);
      if (!(await instance.running())) await fail('exited while starting.');
      if (performance.now() > deadline)
        await fail(`was not ready after ${startTimeoutMs} ms. Raise startTimeoutMs if the machine is slow.`);
      await delay(100);
    }
  }
  async function fail(problem: string): Promise<never> {
    const output = lastLines(await instance.output());
    await instance.halt(0);
    throw new BrokerError('START_FAILED', `${label} ${problem} Its last output:\n${output}`);
  }
  async function start(): Promise<void> {
    if (await instance.running()) return instance.signal('SIGCONT');
    await instance.start();
    await until(instance.launch.ready);
  }
  async function halt(graceMs: number): Promise<void> {
    // A frozen process cannot shut down in good order.
    if (graceMs > 0) await instance.signal('SIGCONT');
    await instance.halt(graceMs);
  }

  return {
    instance,
    controls: {
      restart: () => steps.add(() => halt(shutdownGraceMs).then(start)),
      kill: () => steps.add(() => halt(0)),
      freeze: () => steps.add(() => instance.signal('SIGSTOP')),
      thaw: () => steps.add(() => instance.signal('SIGCONT')),
      start: () => steps.add(start),
    },
    halt: (graceMs) => steps.add(() => halt(graceMs)),
    until: (test) => steps.add(() => until(test)),
    remove() {
      // A node that waits for a quorum would otherwise hold this up until its start times out.
      removing = true;
      return steps.finish(() => instance.remove());
    },
  };
}
