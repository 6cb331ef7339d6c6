import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import pg from 'pg';
import { Config } from './config.js';
import type { Order } from './order.js';

@Injectable()
export class Ledger implements OnModuleInit, OnModuleDestroy {
  private readonly pool: pg.Pool;

  constructor({ databaseUrl }: Config) {
    this.pool = new pg.Pool({ connectionString: databaseUrl, connectionTimeoutMillis: 10_000 });
    this.pool.on('error', (error) => Logger.warn(`An idle connection broke: ${error.message}`, 'Ledger'));
  }

  async onModuleInit(): Promise<void> {
    await this.pool.query(`
      create table if not exists charges (tenant text, order_id text, primary key (tenant, order_id));
      create table if not exists balances (tenant text primary key, cents bigint not null)`);
  }

  /**
   * A message may run again after a kill or a retry. One statement records the order and adds to the balance, or does
   * neither if the order is there already, so each is charged exactly once.
   */
  async charge({ id, tenant, cents }: Order): Promise<void> {
    await this.pool.query(
      `with charged as (insert into charges values ($1, $2) on conflict do nothing returning tenant)
       insert into balances select tenant, $3 from charged
       on conflict (tenant) do update set cents = balances.cents + excluded.cents`,
      [tenant, id, cents],
    );
  }

  /** Redeliver has let running handlers finish by now. */
  onModuleDestroy(): Promise<void> {
    return this.pool.end();
  }
}
