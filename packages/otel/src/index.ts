import { type MeterProvider, metrics, type TracerProvider, trace } from '@opentelemetry/api';
import { type Broker, plan, type Subscription } from '@redeliver/core';
import { checkKeys, invalid, observe, refuseExtra, runtimeOf } from '@redeliver/core/internal';
import { SCOPE } from './attributes.ts';
import { addGauges } from './gauges.ts';
import { createObserver } from './observer.ts';

export interface InstrumentOptions {
  /** Subscriptions whose backlog, waiting retries and dead letters are reported on each collection. Default none. */
  readonly gauges?: readonly Subscription[];
  /** Default: the global one. */
  readonly tracerProvider?: TracerProvider;
  /** Default: the global one, so start the SDK first. */
  readonly meterProvider?: MeterProvider;
}

/** Traces and measures everything that goes through this broker. Returns the function that stops it. */
export function instrument(broker: Broker, options: InstrumentOptions = {}, ...extra: never[]): () => void {
  refuseExtra('instrument()', extra, 'Merge all options into one object.');
  checkKeys('instrument()', options, ['gauges', 'tracerProvider', 'meterProvider']);
  const { gauges = [], tracerProvider = trace, meterProvider = metrics } = options;
  if (!Array.isArray(gauges)) invalid('gauges', 'a list of subscriptions', gauges);
  if (typeof tracerProvider?.getTracer !== 'function') invalid('tracerProvider', 'a TracerProvider', tracerProvider);
  if (typeof meterProvider?.getMeter !== 'function') invalid('meterProvider', 'a MeterProvider', meterProvider);
  const meter = meterProvider.getMeter(SCOPE);
  // A subscription that is refused must leave nothing behind, so all are checked first.
  for (const subscription of gauges) plan(broker, subscription);
  const observer = createObserver(broker, tracerProvider.getTracer(SCOPE), meter);
  observe(broker, observer);
  const removals = gauges.map((subscription) => addGauges(broker, subscription, meter));
  return () => {
    // A later call may have replaced it.
    if (runtimeOf(broker).observer === observer) observe(broker, undefined);
    for (const remove of removals) remove();
  };
}
