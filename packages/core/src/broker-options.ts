import { checkKeys, invalid } from './options.ts';
import { type BrokerUrl, parseBrokerUrl, type UrlShape } from './url.ts';

/** `'any'` is for an option that the driver checks by itself. */
type OptionType = 'string' | 'number' | 'object' | 'function' | 'any';

export interface BrokerOptionsShape<O> extends UrlShape {
  /** The driver's function, such as `kafka()`. */
  readonly factory: string;
  readonly options: { readonly [K in Exclude<keyof O, 'url'>]-?: OptionType };
}

/**
 * Reads the argument of a driver's function: a URL, or options that may have one. A URL parameter with an option's name is
 * that option's default. Errors quote only the type of a value, since the value may be a secret.
 */
export function readBrokerOptions<O extends { readonly url?: string }>(
  given: string | O,
  shape: BrokerOptionsShape<O>,
): { options: Omit<O, 'url'>; url: BrokerUrl | undefined } {
  const input = typeof given === 'string' ? { url: given } : given;
  checkKeys(shape.factory, input, ['url', ...Object.keys(shape.options)]);
  if (input.url !== undefined && typeof input.url !== 'string') missingUrl(shape, input.url);
  const url = input.url === undefined ? undefined : parseBrokerUrl(input.url, shape);

  const options: Record<string, unknown> = {};
  for (const [name, type] of Object.entries<OptionType>(shape.options)) {
    const param = url?.params[name];
    const value = Reflect.get(input, name) ?? (type === 'number' && param !== undefined ? Number(param) : param);
    if (value === undefined) continue;
    if (type !== 'any' && typeof value !== type) invalid(`The type of ${name}`, type, typeof value);
    options[name] = value;
  }
  return { options: options as Omit<O, 'url'>, url };
}

export function missingUrl({ example }: UrlShape, found?: unknown): never {
  return invalid('url', `text such as ${example}`, typeof found);
}
