import { textOrBytes } from '../bytes.ts';
import type { Headers, HeaderValue } from '../contract/wire.ts';
import { toAscii } from '../envelope/ascii.ts';
import { isState } from '../envelope/envelope.ts';
import { bounded } from '../envelope/error-info.ts';
import { fromJson, isRecord, mapValues, toJson } from '../envelope/values.ts';
import { RedeliverError } from '../errors.ts';
import { checkKeys, invalid } from '../options.ts';
import { type NewMessage, toContent } from '../publish/content.ts';
import { type Failure, toFailure, toState } from './failure.ts';
import { DeadLetter } from './letter.ts';

// A stored format: files written by every earlier release must still import. See docs/formats.md.
const VERSION = 1;

/** One line of an export file, without its line end. It is ASCII, so no editor's encoding and no terminal can harm it. */
export function toExportLine({ content, failure }: DeadLetter): string {
  const { id, body, key, subject, headers, properties } = content;
  return toAscii({
    v: VERSION,
    id,
    body: toJson(body && textOrBytes(body)),
    key: key === undefined ? undefined : toJson(key),
    subject,
    headers: mapValues(headers, toJson),
    properties: properties && mapValues(properties, toJson),
    failure,
  });
}

function field(name: string, json: unknown): HeaderValue | undefined {
  try {
    return json === undefined ? undefined : fromJson(json);
  } catch (cause) {
    throw new Error(`In "${name}", ${(cause as Error).message}. A JSON body is written as one quoted string.`);
  }
}

/** `JSON.parse` rounds a whole number beyond 2^53. It is kept as its digits, which is how a broker's 64-bit header is read. */
function quoteLongIntegers(line: string): string {
  if (!/\d{16}/.test(line)) return line;
  let inText = false;
  return line.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inText = !inText;
    // A large float that was exported as digits is read back as it was written.
    const rounds =
      !inText && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) && String(Number(token)) !== token;
    return rounds ? `"${token}"` : token;
  });
}

function table(name: string, json: unknown): Headers | undefined {
  if (json !== undefined && !isRecord(json)) invalid(name, 'an object', json);
  return field(name, json && { table: json }) as Headers | undefined;
}

/** Throws `INVALID_FILE`, saying what is wrong with the line. */
export function fromExportLine(line: string): DeadLetter {
  try {
    // Trimming also removes the byte order mark that some editors add.
    const json = JSON.parse(quoteLongIntegers(String(line).trim()));
    if (json?.v !== VERSION) invalid('"v"', `${VERSION}, the export format that this release reads`, json?.v);
    checkKeys('an exported letter', json, ['v', 'id', 'body', 'key', 'subject', 'headers', 'properties', 'failure']);
    const { id, subject } = json;
    const message = { id, subject, body: field('body', json.body), key: field('key', json.key) };
    const content = toContent({ ...message, headers: table('headers', json.headers) } as NewMessage);
    const state = toState(Object(json.failure) as Failure);
    if (!isState(state)) invalid('"failure"', 'as it was exported', json.failure);
    const failure = toFailure(state);
    const error = failure.error && bounded(failure.error);
    return new DeadLetter({ ...content, properties: table('properties', json.properties) }, { ...failure, error });
  } catch (cause) {
    const what = cause instanceof SyntaxError ? 'It is not JSON: ' : '';
    throw new RedeliverError('INVALID_FILE', what + (cause as Error).message, { cause });
  }
}
