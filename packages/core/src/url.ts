import { unescape as percentDecode } from 'node:querystring';
import type { Server } from './contract/driver.ts';
import { RedeliverError } from './errors.ts';
import { checkKeys } from './options.ts';

export interface BrokerUrl {
  readonly scheme: string;
  /** Each `host` or `host:port`. */
  readonly hosts: readonly [string, ...string[]];
  readonly username: string | undefined;
  readonly password: string | undefined;
  /** Decoded, without its first slash. */
  readonly path: string;
  readonly params: Readonly<Record<string, string | undefined>>;
}

export interface UrlShape {
  readonly schemes: readonly string[];
  readonly params: readonly string[];
  readonly example: string;
}

/** Reads a URL that may list several hosts. Its errors never quote what could be a password. */
export function parseBrokerUrl(text: string, shape: UrlShape): BrokerUrl {
  const refuse = (why: string): never => {
    throw new RedeliverError('INVALID_URL', `The broker URL ${why}. It should look like ${shape.example}.`);
  };
  const parts = /^([a-z][a-z0-9+]*):\/\/([^/?#]*@)?([^/?#]*)([^#]*)$/i.exec(text.trim());
  if (!parts) return refuse('has no scheme, or has a "#" that is not written as %23');
  const [, scheme = '', userinfo = '', authority = '', rest = ''] = parts;
  if (!shape.schemes.includes(scheme.toLowerCase())) refuse(`has the scheme "${scheme}"`);
  if (rest.includes('@')) refuse('has an "@" after its host. In a password or a parameter, write / ? @ as %2F %3F %40');

  const [first = '', ...others] = authority.split(',').map((host) => host.trim());
  for (const host of [first, ...others]) {
    if (!parseHost(host) || !URL.canParse(`any://${host}`)) refuse('has a missing or malformed host or port');
  }
  const url = new URL(`any://${userinfo}${first}${rest}`);
  const params = Object.fromEntries(url.searchParams);
  checkKeys('the broker URL', params, shape.params);
  return {
    scheme: scheme.toLowerCase(),
    hosts: [first, ...others],
    username: percentDecode(url.username) || undefined,
    password: percentDecode(url.password) || undefined,
    path: percentDecode(url.pathname.slice(1)),
    params,
  };
}

/** In lower case. Text such as `user:password@host` has none, so an error may quote what this returns. */
export function schemeOf(url: string): string | undefined {
  return /^([a-z][a-z\d+]*):(\/\/|$)/i.exec(url.trim())?.[1]?.toLowerCase();
}

/** Reads `host`, `host:port` or `[ipv6]:port`. Anything else, such as a URL, gives `undefined`. */
export function parseHost(text: string): Server | undefined {
  const [, ipv6, name, digits] = /^(?:\[([\da-f:.]+)\]|([^\s:/?#@,[\]]+))(?::(\d*))?$/i.exec(text) ?? [];
  const host = ipv6 ?? name;
  const port = Number(digits) || undefined;
  return host && (port ?? 0) <= 65_535 ? { host, port } : undefined;
}

/** The first host of a URL without credentials, or of a list of `host:port`. */
export function serverAt(address: string): Server | undefined {
  return parseHost(address.replace(/^\w+:\/\//, '').replace(/[,/?#].*/, ''));
}
