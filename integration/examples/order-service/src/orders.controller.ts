import { BadRequestException, Body, Controller, HttpCode, Post } from '@nestjs/common';
import { RedeliverService } from 'redeliver/nestjs';
import { Config } from './config.js';
import { Order } from './order.js';

@Controller('orders')
export class OrdersController {
  constructor(
    private readonly redeliver: RedeliverService,
    private readonly config: Config,
  ) {}

  /** Answers once the broker has stored the order. */
  @Post()
  @HttpCode(202)
  async place(@Body() body: unknown): Promise<void> {
    const { data: order, error } = Order.safeParse(body);
    if (error) throw new BadRequestException(error.issues);
    await this.redeliver.publish(this.config.subscription.source, {
      subject: 'order.placed',
      body: JSON.stringify(order),
      headers: { tenant: order.tenant },
      properties: { contentType: 'application/json', correlationId: order.id },
    });
  }
}
