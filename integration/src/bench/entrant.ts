import { type ChildProcess, fork } from 'node:child_process';
import { resolve } from 'node:path';
import type { Contender } from './contender.ts';
import { Distance } from './distance.ts';
import type { Order, Reply } from './worker.ts';

const SQS_ROUND_TRIP_MS = 10;

/** An SQS URL whose endpoint is behind `distance`. */
async function throughDistance(url: string, distance: Distance): Promise<string> {
  const { port } = new URL(new URL(url).searchParams.get('endpoint') as string);
  return url.replace(`:${port}`, `:${await distance.before(Number(port))}`);
}

/** A contender as the runner sees it: a process that takes orders. One that dies is started again. */
export class Entrant {
  readonly contender: Contender;
  /** On SQS. */
  readonly distance: Distance | undefined;
  readonly #broker: string;
  readonly #node: string;
  readonly #url: Promise<string>;
  #child: ChildProcess | undefined;
  #busy: Promise<unknown>;

  constructor(broker: string, url: string, contender: Contender, node: string) {
    this.contender = contender;
    this.distance = broker === 'sqs' ? new Distance(SQS_ROUND_TRIP_MS) : undefined;
    this.#broker = broker;
    this.#node = node;
    this.#url = this.distance ? throughDistance(url, this.distance) : Promise.resolve(url);
    this.#busy = this.#start();
  }

  /** It has answered every order. */
  get idle(): Promise<unknown> {
    return this.#busy;
  }

  async run(order: Omit<Order, 'url'>): Promise<Reply> {
    return this.#ask({ ...order, url: await this.#url });
  }

  stop(): Promise<Reply> {
    return this.#ask('stop');
  }

  async close(): Promise<void> {
    if (!this.#child?.connected) return;
    const exited = new Promise((ended) => this.#child?.once('exit', ended));
    this.#child.disconnect();
    await exited;
  }

  #ask(order: Order | 'stop'): Promise<Reply> {
    const reply = this.#busy.then(async () => {
      if (!this.#child?.connected) await this.#start();
      this.#child?.send(order);
      return this.#reply();
    });
    this.#busy = reply;
    return reply;
  }

  #start(): Promise<Reply> {
    // RocketMQ's client writes logs into the home folder.
    const env = { ...process.env, HOME: resolve('.bench'), AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' };
    const stdio = ['ignore', 'ignore', 'inherit', 'ipc'] as const;
    this.#child = fork(new URL('worker.js', import.meta.url), [this.#broker, this.contender.name], {
      env,
      execPath: this.#node,
      stdio: [...stdio],
    });
    return this.#reply();
  }

  #reply(): Promise<Reply> {
    const child = this.#child as ChildProcess;
    return new Promise((answer) => {
      const died = (): void => answer({ fault: 'its process died' });
      child.once('exit', died).once('message', (reply: Reply) => {
        child.off('exit', died);
        answer(reply);
      });
    });
  }
}
