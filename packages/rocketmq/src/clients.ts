import type { Admin } from './protocol/admin.ts';
import type { Heartbeats } from './protocol/heartbeats.ts';
import type { Indexing } from './protocol/indexing.ts';
import type { Proxies } from './protocol/proxies.ts';
import type { Sender } from './sender.ts';

/** The clients of the cluster, which all of a driver's consumers and operations share. */
export interface Clients {
  readonly admin: Admin;
  readonly proxies: Proxies;
  readonly sender: Sender;
  readonly indexing: Indexing;
  readonly heartbeats: Heartbeats;
}
