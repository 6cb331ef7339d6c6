import { Module } from '@nestjs/common';
import { TerminusModule } from '@nestjs/terminus';
import { connect } from 'redeliver';
import { kafka } from 'redeliver/kafka';
import { memory } from 'redeliver/memory';
import { RedeliverModule } from 'redeliver/nestjs';
import { pulsar } from 'redeliver/pulsar';
import { rabbitmq } from 'redeliver/rabbitmq';
import { rocketmq } from 'redeliver/rocketmq';
import { sqs } from 'redeliver/sqs';
import { Billing } from './billing.js';
import { Config, ConfigModule } from './config.js';
import { Ledger } from './ledger.js';
import { OperationsController } from './operations.controller.js';
import { OrdersController } from './orders.controller.js';
import { Webhooks } from './webhooks.js';

@Module({
  imports: [
    ConfigModule,
    TerminusModule,
    RedeliverModule.forRootAsync({
      inject: [Config],
      useFactory: ({ brokerUrl }: Config) => ({
        broker: connect(brokerUrl, [sqs, rabbitmq, kafka, rocketmq, pulsar, memory]),
        provision: true,
      }),
    }),
  ],
  controllers: [OrdersController, OperationsController],
  providers: [Billing, Ledger, Webhooks],
})
export class AppModule {}
