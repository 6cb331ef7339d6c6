import { Inject, Injectable, Module, Scope } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { counts, deadLetters, NonRetryableError, RetryableError } from '@redeliver/core';
import { memory } from '@redeliver/memory';
import { throwError } from 'rxjs';
import { expect, it, onTestFinished, vi } from 'vitest';
import {
  Consume,
  ConsumeBatch,
  REDELIVER_BROKER,
  RedeliverHealthIndicator,
  RedeliverModule,
  RedeliverService,
} from '../src/index.ts';

const billing = { source: 'orders', group: 'billing' };

async function start(metadata, root = RedeliverModule.forRoot({ broker: memory() })) {
  const broker = memory({ frozen: true });
  const app = await Test.createTestingModule({ ...metadata, imports: [root, ...(metadata.imports ?? [])] })
    .overrideProvider(REDELIVER_BROKER)
    .useValue(broker)
    .compile();
  app.useLogger(false);
  onTestFinished(() => broker.close());
  await app.init();
  return { app, broker, service: app.get(RedeliverService) };
}

it('runs, retries and dead-letters through a decorated method, with options that were injected', async () => {
  @Injectable()
  class Billing {
    runs = [];
    @Inject('ATTEMPTS') attempts;

    @Consume((self) => ({ ...billing, policy: { attempts: self.attempts } }))
    charge(message, { attempt }) {
      this.runs.push(`${message.text()} ${attempt}`);
      throw new RetryableError('gateway down');
    }
  }
  const providers = [Billing, { provide: 'ALIAS', useExisting: Billing }, { provide: 'ATTEMPTS', useValue: 2 }];
  const { app, broker, service } = await start({ providers });
  const dead = [];
  service.on('dead-letter', ({ failure }, { group }) => dead.push([group, failure.reason]));
  await service.publish('orders', { body: 'one' });
  await broker.advance('1m');
  expect(service.consumers).toHaveLength(1);
  expect(app.get(Billing).runs).toEqual(['one 1', 'one 2']);
  expect(dead).toEqual([['billing', 'exhausted']]);
});

it('takes its configuration from an async factory', async () => {
  @Module({ providers: [{ provide: 'URL', useValue: 'memory://' }], exports: ['URL'] })
  class Config {}
  const compile = (useFactory) =>
    Test.createTestingModule({
      imports: [RedeliverModule.forRootAsync({ imports: [Config], inject: ['URL'], useFactory })],
    }).compile();
  const app = await compile(async (url) => ({ broker: memory(url) }));
  expect(app.get(REDELIVER_BROKER).name).toBe('memory');
  await app.close();
  await expect(compile((url) => ({ broker: url }))).rejects.toThrow('what a driver returns');
  await expect(compile(() => ({ broker: memory(), provison: true }))).rejects.toThrow('Did you mean "provision"?');
});

it('reads several sources in batches, and waits for an Observable', async () => {
  @Injectable()
  class Billing {
    @ConsumeBatch(billing)
    @ConsumeBatch({ ...billing, source: 'refunds' })
    async charge() {
      return throwError(() => new NonRetryableError('declined'));
    }
  }
  const { broker, service } = await start({ providers: [Billing] });
  for (const source of ['orders', 'refunds']) {
    await service.publish(source, { body: '' });
    await broker.advance();
    const letters = [];
    for await (const { failure } of deadLetters(broker, { ...billing, source }).list())
      letters.push(failure.error.message);
    expect(letters).toEqual(['declined']);
  }
});

it('lets a running handler finish and publish before any provider closes', async () => {
  const steps = [];
  let finish = () => {};
  @Injectable()
  class Billing {
    @Inject(RedeliverService) service;

    @Consume(billing)
    async charge(message) {
      steps.push('started');
      await new Promise((resolve) => {
        finish = resolve;
      });
      await this.service.publish('orders', { body: message.body });
      steps.push('finished');
    }
  }
  const pool = { provide: 'POOL', useValue: { onModuleDestroy: () => steps.push('pool closed') } };
  const { app, broker, service } = await start({ providers: [pool, Billing] });
  const other = broker.connect();
  await service.publish('orders', { body: 'one' });
  await vi.waitUntil(() => steps.length > 0);
  const closed = app.close();
  setTimeout(finish, 20);
  await closed;
  expect(steps).toEqual(['started', 'finished', 'pool closed']);
  expect(await counts(other, billing)).toMatchObject({ backlog: 1 });
  await expect(service.publish('orders', { body: '' })).rejects.toMatchObject({ code: 'CLOSED' });
  await other.close();
});

it('is healthy only while every consumer is ready', async () => {
  @Injectable()
  class Billing {
    @Consume(billing)
    charge() {}
  }
  const { app, broker } = await start({ providers: [Billing] });
  const health = () => app.get(RedeliverHealthIndicator).isHealthy('broker').broker;
  expect(health()).toMatchObject({ status: 'up', consumers: [{ ...billing, ready: true }] });
  broker.faults.down();
  await vi.waitUntil(() => health().status === 'down');
  broker.faults.up();
  await broker.advance('1m');
  expect(health().status).toBe('up');
  await app.close();
  expect(health().status).toBe('down');
});

it('fails the start for a request-scoped consumer, or a topology that is missing', async () => {
  @Injectable({ scope: Scope.REQUEST })
  class Scoped {
    @Consume(billing)
    charge() {}
  }
  @Injectable()
  class Billing {
    @Consume(billing)
    charge() {}
  }
  await expect(start({ providers: [Scoped] })).rejects.toThrow(/Scoped.charge .* request-scoped/);
  const root = RedeliverModule.forRoot({ broker: memory(), provision: false });
  await expect(start({ providers: [Billing] }, root)).rejects.toMatchObject({ code: 'NOT_PROVISIONED' });
});
