import { inspect } from 'node:util';
import { jsonOf, keyText, NO_BYTES, textOf } from '../../body.ts';
import type { Content, Headers } from '../../contract/wire.ts';
import { type Properties, propertiesOf } from '../../envelope/properties.ts';
import { copyOf } from '../../envelope/values.ts';
import type { HeldMessage } from '../receive/held-message.ts';
import type { Message } from './message.ts';

type View = Pick<Content, 'body' | 'headers'>;

/** It copies only what the handler asks for, when it asks. */
export class JobMessage implements Message<unknown> {
  readonly source: string;
  readonly attempt: number;
  value: unknown = undefined;
  readonly #held: HeldMessage;
  readonly #view: View | undefined;
  #body: Buffer | undefined = undefined;
  #headers: Headers | undefined = undefined;

  /** `unwrap` shows the handler what is inside a wrapper. */
  constructor(held: HeldMessage, source: string, attempt: number, unwrap: ((content: Content) => View) | undefined) {
    this.#held = held;
    this.#view = unwrap?.(held.content);
    this.source = source;
    this.attempt = attempt;
  }

  get #seen(): View {
    return this.#view ?? this.#held.content;
  }

  get id(): string {
    return this.#held.id;
  }

  get body(): Buffer {
    this.#body ??= Buffer.from(this.#seen.body ?? NO_BYTES);
    return this.#body;
  }

  get key(): string | undefined {
    return keyText(this.#held.content.key);
  }

  get subject(): string | undefined {
    return this.#held.content.subject;
  }

  get headers(): Headers {
    this.#headers ??= copyOf(this.#seen.headers);
    return this.#headers;
  }

  get properties(): Properties {
    return propertiesOf(this.#held.content);
  }

  get tombstone(): boolean {
    return this.#seen.body === null;
  }

  get raw(): unknown {
    this.#held.detach();
    return this.#held.delivery.raw;
  }

  text(): string {
    return textOf(this.#seen.body);
  }

  json<J>(): J {
    return jsonOf(this.#seen.body) as J;
  }

  toJSON(): object {
    const { id, attempt, key, subject, headers } = this;
    return { id, attempt, key, subject, headers, body: this.tombstone ? null : this.text() };
  }

  [inspect.custom](): object {
    return this.toJSON();
  }
}
