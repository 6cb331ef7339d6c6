import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { read, root } from '../docs/manual.ts';

export const CLIENTS = ['@aws-sdk/client-sqs', 'kafkajs', 'rocketmq-client-nodejs', 'pulsar-client'];

export const packageNames = readdirSync(join(root, 'packages'));
export const manifestOf = (name: string) => JSON.parse(read(`packages/${name}/package.json`));
export const rootManifest = JSON.parse(read('package.json'));

/** Every specifier that a package exports. */
export const modulesOf = ({ name, exports }): string[] => Object.keys(exports).map((path) => name + path.slice(1));
