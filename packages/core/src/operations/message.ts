import { jsonOf, keyText, NO_BYTES, textOf } from '../body.ts';
import { asBuffer } from '../bytes.ts';
import type { Content, Headers } from '../contract/wire.ts';
import type { Failure } from '../dead-letters/failure.ts';
import { fingerprintOf } from '../envelope/fingerprint.ts';
import { withId } from '../envelope/pack.ts';

/** What a dead letter and a waiting retry have in common. */
export class FailedMessage<F extends Partial<Failure> = Partial<Failure>> {
  readonly id: string;
  readonly body: Buffer;
  readonly key: string | undefined;
  readonly subject: string | undefined;
  readonly headers: Headers;
  readonly tombstone: boolean;
  readonly failure: F;
  readonly #content: Content;

  constructor(content: Content, failure: F) {
    this.id = content.id ?? fingerprintOf(content);
    this.#content = withId(content, this.id);
    this.body = asBuffer(content.body ?? NO_BYTES);
    this.key = keyText(this.#content.key);
    this.subject = this.#content.subject;
    this.headers = this.#content.headers;
    this.tombstone = content.body === null;
    this.failure = failure;
  }

  /** The message exactly as it is stored, with a binary key and the broker's native properties. */
  get content(): Content {
    return this.#content;
  }

  text(): string {
    return textOf(this.body);
  }

  json<J = unknown>(): J {
    return jsonOf(this.body) as J;
  }
}
