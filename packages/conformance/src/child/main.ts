// A consumer in a process of its own. It closes its broker when its input ends, and never calls `process.exit`.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Broker } from '@redeliver/core';
import type { Launch } from './process.ts';
import { runTask } from './task.ts';

const { module, name, url, redirect, task } = JSON.parse(String(process.argv[2])) as Launch;

// A client leaves the address in its URL for the one that the broker advertises, so the URL alone is not enough.
if (redirect) {
  Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
    apply(connect, socket, args) {
      const [options] = args.flat();
      if (Number(options?.port) === redirect.from) options.port = redirect.to;
      return Reflect.apply(connect, socket, args);
    },
  });
}

const stopped = once(process.stdin.resume(), 'end');
const broker: Broker = await (await import(module))[name](url);

await runTask(broker, task, {
  // Synchronously, so that a kill loses no report.
  report: (report) => writeSync(3, `${JSON.stringify(report)}\n`),
  die: () => process.kill(process.pid, 'SIGKILL'),
});
await stopped;
await broker.close();
