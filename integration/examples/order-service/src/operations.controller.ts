import type { IncomingMessage, ServerResponse } from 'node:http';
import { Controller, Get, Request, Response, ServiceUnavailableException } from '@nestjs/common';
import { HealthCheckService } from '@nestjs/terminus';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { RedeliverHealthIndicator, RedeliverService } from 'redeliver/nestjs';
import { instrument } from 'redeliver/otel';

/** Far past the consumer's timeout. */
const STUCK_MS = 120_000;

/** What Kubernetes and Prometheus ask for. */
@Controller()
export class OperationsController {
  private readonly exporter = new PrometheusExporter({ preventServerStart: true });

  constructor(
    private readonly health: HealthCheckService,
    private readonly indicator: RedeliverHealthIndicator,
    private readonly redeliver: RedeliverService,
  ) {
    instrument(redeliver.broker, { meterProvider: new MeterProvider({ readers: [this.exporter] }) });
  }

  @Get('health/ready')
  ready() {
    return this.health.check([() => this.indicator.isHealthy()]);
  }

  /** A broker that is down is no reason to restart. A run that never ends is. */
  @Get('health/live')
  live(): void {
    const stuck = this.redeliver.consumers.some(({ consumer }) => (consumer.status().oldestRunMs ?? 0) > STUCK_MS);
    if (stuck) throw new ServiceUnavailableException();
  }

  @Get('metrics')
  metrics(@Request() request: IncomingMessage, @Response() response: ServerResponse): void {
    this.exporter.getMetricsRequestHandler(request, response);
  }
}
