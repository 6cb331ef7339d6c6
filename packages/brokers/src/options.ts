import { isAbsolute, normalize } from 'node:path';
import { inspect } from 'node:util';
import { BrokerError } from './broker-error.ts';
import { type BrokerName, describeBroker, type OwnOptions, type PortName } from './catalog.ts';
import type { SettingsOption } from './description.ts';
import type { RunnerName } from './runner.ts';

/** What every broker takes. */
export interface RunOptions {
  /** Default: `REDELIVER_RUNNER`, or else `container` if a Docker engine answers and `process` if none does. */
  readonly runner?: RunnerName;
  /** Leaves the broker running when this process ends. Keep its `handle` for `stopDetached`. Default false. */
  readonly detached?: boolean;
  /** False lets SQS keep its messages in memory, which is much faster but loses them at a restart. Default true. */
  readonly durable?: boolean;
  /** How long each start may take, downloads apart. Default 180,000. */
  readonly startTimeoutMs?: number;
}

export type BrokerOptions<Name extends BrokerName, Extra extends string = never> = RunOptions &
  OwnOptions<Name> & {
    /** How many nodes form the broker, from 1 to 9. SQS has only one. Default 1. */
    readonly nodes?: number;
    /** Merged over each node's main configuration file. */
    readonly settings?: SettingsOption<PortName<Name> | NoInfer<Extra>>;
    /** More files for the broker's folder, such as certificates, by relative path. */
    readonly files?: Readonly<Record<string, string | Uint8Array>>;
    /** Names for more free ports, such as one for a TLS listener. */
    readonly ports?: readonly Extra[];
    /** An image laid out like the official one, to use in its place. */
    readonly image?: string;
  };

export function checkOptions(name: BrokerName, options: BrokerOptions<BrokerName, string>): void {
  const description = describeBroker(name);
  const known = [
    'runner',
    'detached',
    'durable',
    'startTimeoutMs',
    'nodes',
    'settings',
    'files',
    'ports',
    'image',
    ...description.options,
  ];
  const { startTimeoutMs = 1, files = {}, ports = [], nodes = 1 } = options;

  for (const option of Object.keys(options)) {
    if (!known.includes(option)) refuse(`${name} has no option ${inspect(option)}. Choose from ${known.join(', ')}.`);
  }
  if (typeof startTimeoutMs !== 'number' || !(startTimeoutMs > 0)) {
    refuse(`startTimeoutMs is ${inspect(startTimeoutMs)}. Give a number of milliseconds above 0.`);
  }
  if (!Number.isInteger(nodes) || nodes < 1 || nodes > 9) {
    refuse(`nodes is ${inspect(nodes)}. Give a whole number from 1 to 9.`);
  }
  if (nodes > 1 && !description.shared) refuse(`${name} cannot run as a cluster. Leave out nodes.`);
  for (const path of Object.keys(files)) {
    if (isAbsolute(path) || normalize(path).startsWith('..')) {
      refuse(`The file ${inspect(path)} is outside the broker's folder. Give a relative path without "..".`);
    }
  }
  if (!Array.isArray(ports) || ports.some((port) => typeof port !== 'string' || description.ports.includes(port))) {
    refuse(`ports is ${inspect(ports)}. Give a list of names other than ${description.ports.join(', ')}.`);
  }
}

function refuse(message: string): never {
  throw new BrokerError('INVALID_OPTION', message);
}
