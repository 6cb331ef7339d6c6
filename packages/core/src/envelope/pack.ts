import { asBuffer } from '../bytes.ts';
import type { Outgoing } from '../contract/driver.ts';
import { type Content, ENVELOPE_HEADER, type HeaderValue, type WireRules } from '../contract/wire.ts';
import { type Carried, type State, writeEnvelope } from './envelope.ts';
import { NOT_BEFORE } from './properties.ts';
import { entriesOf, recordOf } from './values.ts';

type Entries = [string, HeaderValue][];

/** Stands for an empty body or a tombstone where a broker has neither. */
const PLACEHOLDER = Buffer.from('-');

/** Fits a message to a destination. What that cannot store goes into the envelope, and with nothing to say there is none. */
export function pack(content: Content, rules: WireRules, state?: State, waitMs = 0): Outgoing {
  const carry: Carried = {};
  const body = packBody(content.body, rules, carry);
  const key = content.key === undefined ? undefined : rules.key(content.key);
  if (key !== content.key) carry.key = content.key;
  const subject = content.subject === undefined ? undefined : rules.subject(content.subject);
  if (subject !== content.subject) carry.subject = content.subject;

  const properties: Entries = [];
  const carriedProperties: Entries = [];
  for (const entry of entriesOf(content.properties)) {
    (entry[0] !== NOT_BEFORE && rules.holdsProperty(entry[0], entry[1]) ? properties : carriedProperties).push(entry);
  }
  if (carriedProperties.length > 0) carry.properties = recordOf(carriedProperties);

  const headers: Entries = [];
  const carriedHeaders: Entries = [];
  for (const [name, value] of entriesOf(content.headers)) {
    const stored = name === ENVELOPE_HEADER ? undefined : rules.header(name, value);
    if (stored !== undefined) headers.push([name, stored]);
    if (stored !== value) carriedHeaders.push([name, value]);
  }

  const { id } = content;
  const nativeId = id !== undefined && rules.holdsId(id) ? id : undefined;
  const carries = Object.keys(carry).length > 0 || carriedHeaders.length > 0 || headers.length > rules.maxHeaders;
  const enveloped = carries || state !== undefined || nativeId !== id;
  for (const [name] of enveloped ? headers.splice(rules.maxHeaders - 1) : []) {
    carriedHeaders.push([name, content.headers[name] as HeaderValue]);
  }
  if (carriedHeaders.length > 0) carry.headers = recordOf(carriedHeaders);

  return {
    id: nativeId,
    body,
    key,
    subject,
    headers: recordOf(headers),
    properties: properties.length > 0 ? recordOf(properties) : undefined,
    envelope: enveloped ? writeEnvelope({ id, carry: carries || carry.headers ? carry : undefined, state }) : undefined,
    waitMs,
    attempts: state?.attempts ?? 0,
  };
}

function packBody(body: Uint8Array | null, rules: WireRules, carry: Carried): Uint8Array | null {
  if (rules.holdsBody(body)) return body;
  if (body === null || body.length === 0) {
    carry.body = body === null ? 'tombstone' : 'empty';
    return PLACEHOLDER;
  }
  carry.body = 'base64';
  return Buffer.from(asBuffer(body).toString('base64'), 'latin1');
}

/** The smallest copy that is still the whole message, for one at the size limit: no state, and no id of ours. */
export function packBare(content: Content, rules: WireRules): Outgoing {
  const id = content.id !== undefined && rules.holdsId(content.id) ? content.id : undefined;
  return pack(withId(content, id), rules);
}

/** Spreading would miss a driver's getters. */
export function withId({ body, key, subject, headers, properties }: Content, id: string | undefined): Content {
  return { id, body, key, subject, headers, properties };
}
