import { ConfigurableModuleBuilder, Global, Module } from '@nestjs/common';
import { DiscoveryModule, DiscoveryService } from '@nestjs/core';
import type { Broker } from '@redeliver/core';
import { RedeliverHealthIndicator } from './health.ts';
import { checkOptions, REDELIVER_BROKER, type RedeliverOptions } from './options.ts';
import { RedeliverService } from './service.ts';

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } = new ConfigurableModuleBuilder<RedeliverOptions>()
  .setClassMethodName('forRoot')
  .build();

/** Import it once, with `forRoot` or `forRootAsync`. It is global, and starts every method that has `@Consume`. */
export class RedeliverModule extends ConfigurableModuleClass {}

// The decorators are called as functions, so that this package needs no compiler option for them.
Global()(RedeliverModule);
Module({
  imports: [DiscoveryModule],
  providers: [
    {
      provide: REDELIVER_BROKER,
      inject: [MODULE_OPTIONS_TOKEN],
      useFactory(options: RedeliverOptions): Broker {
        checkOptions(options);
        return options.broker;
      },
    },
    {
      provide: RedeliverService,
      inject: [REDELIVER_BROKER, MODULE_OPTIONS_TOKEN, DiscoveryService],
      useFactory: (broker: Broker, options: RedeliverOptions, discovery: DiscoveryService) =>
        new RedeliverService({ ...options, broker }, discovery),
    },
    {
      provide: RedeliverHealthIndicator,
      inject: [RedeliverService],
      useFactory: (service: RedeliverService) => new RedeliverHealthIndicator(service),
    },
  ],
  exports: [REDELIVER_BROKER, RedeliverService, RedeliverHealthIndicator],
})(RedeliverModule);
