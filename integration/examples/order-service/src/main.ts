import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module.js';
import { Config } from './config.js';

const app = await NestFactory.create(AppModule);
app.enableShutdownHooks();
const { host, port } = app.get(Config);
await app.listen(port, host);
console.log(`Listening on ${await app.getUrl()}`);
