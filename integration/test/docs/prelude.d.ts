// What a short snippet may use without declaring it. One that imports nothing from core also gets core's exports.
declare const broker: import('@redeliver/core').Broker;
declare const billing: import('@redeliver/core').Subscription;
declare const order: { id: string; total: number };
declare function charge(order: unknown, options?: { signal?: AbortSignal; idempotencyKey?: string }): Promise<void>;

declare const startBroker: typeof import('@redeliver/brokers').startBroker;
declare const cert: string;
declare const key: string;

declare const url: string;
declare function harness(url: string): import('@redeliver/conformance').Harness;
