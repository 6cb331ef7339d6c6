import { setTimeout as delay } from 'node:timers/promises';
import { BrokerError, lastLines } from './broker-error.ts';
import { type BrokerName, describeBroker } from './catalog.ts';
import { resolveSettings, type Site } from './description.ts';
import type { BrokerOptions } from './options.ts';
import { accepts, reservePorts } from './ports.ts';
import type { BrokerHandle, Instance, Runner } from './runner.ts';

const shutdownGraceMs = 30_000;

/** A real broker. Its methods take effect in the order of their calls, and each resolves once it has. */
export interface Broker<Name extends BrokerName = BrokerName, Port extends string = string> extends AsyncDisposable {
  readonly name: Name;
  /** What the broker's driver takes. It stays the same for the broker's whole life, as do the ports. */
  readonly url: string;
  readonly ports: Readonly<Record<Port, number>>;
  /** Set by Pulsar's `tokenAuth`. */
  readonly token: string | undefined;
  readonly handle: BrokerHandle;
  /** Shuts the broker down in good order, and starts it on the same data. */
  restart(): Promise<void>;
  /** Ends the broker as a crash would. Its data stays. */
  kill(): Promise<void>;
  /** Starts a killed broker on the same data. */
  start(): Promise<void>;
  /** Ends the broker for good, and deletes its data. */
  stop(): Promise<void>;
}

/** Takes one broker from nothing to ready, and leaves nothing behind if it cannot. */
export async function bringUp(runner: Runner, name: BrokerName, options: BrokerOptions<BrokerName, string>) {
  const description = describeBroker(name);
  const { ports, release } = await reservePorts([...description.ports, ...(options.ports ?? [])]);
  const launch = (site: Site) => {
    const own = description.launch(site, resolveSettings(options.settings, site), options);
    return { ...own, files: { ...own.files, ...options.files } };
  };
  const order = { name, ports, launch, image: options.image, detached: options.detached ?? false };
  const instance = await runner.create(order).catch((error) => {
    release();
    throw error;
  });

  let last: Promise<unknown> = Promise.resolve();
  let stopped: Promise<void> | undefined;
  function inTurn(step: () => Promise<void>): Promise<void> {
    if (stopped)
      return Promise.reject(
        new BrokerError('STOPPED', `This ${name} was stopped and its data is gone. Use kill() to keep it.`),
      );
    const result = last.then(step);
    last = result.catch(() => {});
    return result;
  }
  const start = () => startAndWait(name, instance, ports, options.startTimeoutMs ?? 180_000);
  function stop() {
    stopped ??= inTurn(() => instance.remove().finally(release));
    return stopped;
  }

  await start().catch(async (error) => {
    await stop();
    throw error;
  });
  const broker: Broker = {
    name,
    url: instance.launch.url,
    ports,
    token: instance.launch.token,
    get handle() {
      return instance.handle();
    },
    restart: () => inTurn(() => instance.halt(shutdownGraceMs).then(start)),
    kill: () => inTurn(() => instance.halt(0)),
    start: () => inTurn(async () => ((await instance.running()) ? undefined : start())),
    stop,
    [Symbol.asyncDispose]: stop,
  };
  return { broker, detach: instance.detach };
}

async function startAndWait(name: string, instance: Instance, ports: Site['ports'], timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  const [port = 0] = Object.values(ports);
  async function fail(problem: string): Promise<never> {
    const output = lastLines(await instance.output());
    await instance.halt(0);
    throw new BrokerError('START_FAILED', `${name} ${problem} Its last output:\n${output}`);
  }

  await instance.start();
  while (!(await instance.launch.ready(await instance.output()))) {
    if (!(await instance.running())) await fail('exited while starting.');
    if (performance.now() > deadline)
      await fail(`was not ready after ${timeoutMs} ms. Raise startTimeoutMs if the machine is slow.`);
    await delay(100);
  }
  if (!(await accepts(port))) {
    await fail(
      `started, but is not on 127.0.0.1:${port}. If the Docker engine is on another host, set REDELIVER_RUNNER=process.`,
    );
  }
}
