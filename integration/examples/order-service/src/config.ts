import { Global, Injectable, Module } from '@nestjs/common';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}.`);
  return value;
}

@Injectable()
export class Config {
  readonly brokerUrl = required('BROKER_URL');
  readonly databaseUrl = required('DATABASE_URL');
  /** A tenant's webhook is this URL followed by its name. */
  readonly webhookUrl = required('WEBHOOK_URL');
  readonly subscription = { source: process.env.SOURCE ?? 'orders', group: process.env.GROUP ?? 'billing' };
  readonly host = process.env.HOST ?? '127.0.0.1';
  readonly port = Number(process.env.PORT ?? 3000);
}

@Global()
@Module({ providers: [Config], exports: [Config] })
export class ConfigModule {}
