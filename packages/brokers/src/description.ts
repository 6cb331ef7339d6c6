import type { Download } from './downloads.ts';

/** Entries of a broker's main configuration file, under the broker's own names. */
export type Settings = Readonly<Record<string, string | number | boolean>>;

/** Where one broker runs. A runner decides this; a description only reads it. */
export interface Site<Port extends string = string> {
  /** The broker's own folder, as the broker sees it. It holds its files and its data. */
  readonly dir: string;
  /** The address to listen on: loopback for a process, every interface inside a container. */
  readonly bind: string;
  /** Each port has the same number for the broker and for its clients, since most brokers advertise their own. */
  readonly ports: Readonly<Record<Port, number>>;
  /** The node's place in `broker.nodes`, from 0. */
  readonly node: number;
}

/** What each node knows about the others. A single broker is a cluster of one. */
export interface Cluster<Port extends string = string> {
  /** The ports of every node. */
  readonly nodes: readonly Site<Port>['ports'][];
  /** Random, and the same on every node. */
  readonly secret: string;
}

/** One address for each node, in the form that URLs take. */
export function hosts<Port extends string>(nodes: Cluster<Port>['nodes'], port: Port): string {
  return nodes.map((ports) => `127.0.0.1:${ports[port]}`).join(',');
}

/** Settings, or a function for those that name a port or a file. */
export type SettingsOption<Port extends string = string> = Settings | ((site: Site<Port>) => Settings);

/** All that is needed to run one broker at one site. */
export interface Launch {
  /** Written into the site's folder, by relative path. */
  readonly files: Readonly<Record<string, string | Uint8Array>>;
  /** POSIX shell, run in that folder at every start with the class path in `$JARS`. Its last line must `exec`. */
  readonly script: string;
  /** Whether it has started, given what it has printed since this start. */
  ready(output: string): boolean | Promise<boolean>;
  /** For shared services that finish starting only once the nodes are up. */
  serving?(output: string): boolean | Promise<boolean>;
}

/** What a broker is, apart from how it is run. */
export interface Description<Port extends string = string, Options = object> {
  /** Given consecutive numbers, in this order. Clients connect to the first. */
  readonly ports: readonly Port[];
  /** The names of the options that only this broker takes. */
  readonly options: readonly string[];
  /** For the process runner: what to fetch, and the programs that the script expects of the machine. */
  readonly download: Download;
  readonly programs: readonly ('java' | 'javac')[];
  /** For the container runner: the official image, its class path, and a user if its own is root. */
  readonly image: { readonly name: string; readonly jars?: string; readonly user?: string };
  /** What a driver takes to reach these nodes. */
  url(nodes: Cluster<Port>['nodes']): string;
  /** What clients must present, if these options ask for authentication. */
  token?(cluster: Cluster<Port>, options: Options): string | undefined;
  /** What the broker itself calls a node. */
  nodeName(site: Pick<Site<Port>, 'node' | 'ports'>): string;
  launch(site: Site<Port>, settings: Settings, options: Options, cluster: Cluster<Port>): Launch;
  /** What two or more nodes need beside them, such as a metadata store. Its `ports` are the same on every node. */
  readonly shared?: {
    readonly ports: readonly Port[];
    launch(site: Site<Port>, settings: Settings, options: Options): Launch;
  };
}

export function resolveSettings(option: SettingsOption | undefined, site: Site): Settings {
  return typeof option === 'function' ? option(site) : (option ?? {});
}
