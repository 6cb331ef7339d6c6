import { access } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { type Broker, RedeliverError, type Subscription } from '@redeliver/core';

export interface ConfigEntry extends Subscription {
  /** If left out, the broker comes from the command line or from REDELIVER_URL. */
  readonly broker?: string | Broker | undefined;
}

const SHAPE = '{ broker, source, group, policy }';

/** Imports a module whose default export is one entry or an array of them. Core validates the other fields later. */
export async function loadConfig(path: string): Promise<ConfigEntry[]> {
  const refuse = (problem: string): never => {
    throw new RedeliverError('INVALID_FILE', `The config module ${path} ${problem}`);
  };
  await access(path).catch(() => refuse(`is not in ${process.cwd()}, or cannot be read.`));
  const module = await import(pathToFileURL(path).href).catch((cause) =>
    cause?.code === 'ERR_UNKNOWN_FILE_EXTENSION'
      ? refuse('is of a kind that this Node cannot import. Name its compiled .js file; .ts needs Node 22.18 or later.')
      : refuse(`failed to load: ${cause}`),
  );
  const entries: unknown[] = [module.default ?? []].flat();
  if (entries.length === 0)
    refuse(`exports no subscription. Its default export must be ${SHAPE}, or an array of those.`);
  for (const [index, entry] of entries.entries()) {
    const { broker, source, group } = Object(entry);
    if (typeof source !== 'string' || typeof group !== 'string') {
      refuse(`has no source or no group in entry ${index + 1}. Each entry must be ${SHAPE}.`);
    }
    // An unset variable must not send the command to whichever broker REDELIVER_URL names.
    if ('broker' in (entry as ConfigEntry) && typeof broker !== 'string' && typeof broker?.close !== 'function') {
      refuse(`has a broker of type ${typeof broker} in entry ${index + 1}. Give a URL, or what a driver returns.`);
    }
  }
  return entries as ConfigEntry[];
}
