export type { ConsoleAction } from './audit.ts';
export { type ConsoleOptions, createConsole, type WebConsole } from './console.ts';
export { type RunningConsole, type ServeOptions, serveConsole } from './serve.ts';
