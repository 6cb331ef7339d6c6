import { asBuffer } from '../bytes.ts';
import type { Content, Headers, Key, Wire } from '../contract/wire.ts';
import { type Carried, type Envelope, readEnvelope, type State, usableTime } from './envelope.ts';
import { NOT_BEFORE } from './properties.ts';
import { fromBase64 } from './values.ts';

export interface Unpacked {
  readonly content: Content;
  /** Whichever group wrote it. */
  readonly state: State | undefined;
  /** The due time that its publisher gave it, for every group. A group's own state takes its place. */
  readonly notBefore: number | undefined;
}

/** The message as it was published. It reads the wire's headers only when they are asked for. */
class Restored implements Content {
  readonly id: string | undefined;
  readonly body: Uint8Array | null;
  readonly #wire: Wire;
  readonly #carry: Carried;

  constructor(wire: Wire, { id, carry = {} }: Envelope) {
    this.id = id ?? wire.id;
    this.body = restoreBody(wire.body, carry.body);
    this.#wire = wire;
    this.#carry = carry;
  }

  get key(): Key | undefined {
    return this.#carry.key ?? this.#wire.key;
  }

  get subject(): string | undefined {
    return this.#carry.subject ?? this.#wire.subject;
  }

  get headers(): Headers {
    return this.#carry.headers ? { ...this.#wire.headers, ...this.#carry.headers } : this.#wire.headers;
  }

  get properties(): Headers | undefined {
    return this.#carry.properties ? { ...this.#wire.properties, ...this.#carry.properties } : this.#wire.properties;
  }
}

/** A body that is not in the form that its envelope names was replaced on the way, and is taken as it is. */
function restoreBody(body: Uint8Array | null, form: Carried['body']): Uint8Array | null {
  if (form === undefined || body === null) return body;
  const text = asBuffer(body).toString('latin1');
  if (form !== 'base64') return text !== '-' ? body : form === 'empty' ? Buffer.alloc(0) : null;
  try {
    return fromBase64(text);
  } catch {
    return body;
  }
}

/** Undoes `pack`. An envelope that cannot be read changes nothing, and is passed on in copies. */
export function unpack(wire: Wire): Unpacked {
  const text = wire.envelope;
  if (text === undefined) return { content: wire, state: undefined, notBefore: undefined };
  const envelope: Envelope = readEnvelope(text) ?? {
    carry: { properties: { 'redeliver.unreadable': text.slice(0, 2048) } },
  };
  const due = envelope.carry?.properties?.[NOT_BEFORE];
  const notBefore = typeof due === 'number' ? usableTime(due) : undefined;
  return { content: new Restored(wire, envelope), state: envelope.state, notBefore };
}

/** The state, if this group wrote it. */
export function ownState(state: State | undefined, route: { source: string; group: string }): State | undefined {
  return state?.group === route.group && state.source === route.source ? state : undefined;
}
