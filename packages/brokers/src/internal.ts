// For this repository's own scripts, which build a native client and stand-in images. Not a stable interface.
export { cached } from './cache.ts';
export { describeBroker } from './catalog.ts';
export { createEnv, download } from './downloads.ts';
export { accepts, reservePorts } from './ports.ts';
export { install, requirePrograms } from './programs.ts';
export { withProgress } from './progress.ts';
