import { jsonOf, keyText, NO_BYTES, textOf } from '../body.ts';
import { asBuffer } from '../bytes.ts';
import type { StoredLetter } from '../contract/letters.ts';
import type { Content, Headers } from '../contract/wire.ts';
import { isCount, usableTime } from '../envelope/envelope.ts';
import { bounded } from '../envelope/error-info.ts';
import { fingerprintOf } from '../envelope/fingerprint.ts';
import { withId } from '../envelope/pack.ts';
import { ownState, unpack } from '../envelope/unpack.ts';
import type { Binding } from '../topology/plan.ts';
import { type Failure, toFailure } from './failure.ts';

export class DeadLetter {
  readonly id: string;
  readonly body: Buffer;
  readonly key: string | undefined;
  readonly subject: string | undefined;
  readonly headers: Headers;
  readonly tombstone: boolean;
  readonly failure: Failure;
  readonly #content: Content;

  constructor(content: Content, failure: Failure) {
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

/** `undefined` for another subscription's letter, in a dead-letter queue that they share. */
export function readLetter(stored: StoredLetter, { route, plan }: Binding): DeadLetter | undefined {
  const { content, state } = unpack(stored);
  const own = ownState(state, route);
  if (own?.dead) return new DeadLetter(content, toFailure(own));

  const { source, group } = route;
  const { foreign = {}, storedAt } = stored;
  // Another group's retry state proves little: it may have come to us in a copied message, which our broker then moved.
  const mayShare = plan.resources.some((resource) => resource.role === 'dead-letters' && resource.adopted);
  if (state && !own && (state.dead || mayShare)) return undefined;
  if ((foreign.source ?? source) !== source || (foreign.group ?? group) !== group) return undefined;
  return new DeadLetter(content, {
    reason: 'broker',
    attempts: [foreign.attempts, own?.attempts].find(isCount) ?? 0,
    error: foreign.error && bounded(foreign.error),
    source,
    group,
    publishedAt: own?.since,
    failedAt: usableTime(storedAt),
    redrives: own?.redrives ?? 0,
  });
}
