import { types } from 'node:util';

/** Also an error from another realm, as Node's own are under Jest. */
export const isError = (value: unknown): value is Error => value instanceof Error || types.isNativeError(value);
