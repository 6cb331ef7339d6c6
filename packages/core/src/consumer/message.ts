import { inspect } from 'node:util';
import { jsonOf, keyText, NO_BYTES, textOf } from '../body.ts';
import type { Content, Headers } from '../contract/wire.ts';
import { copyOf } from '../envelope/values.ts';
import type { Job } from './job.ts';

/** What a handler gets. Nothing that it does to this changes the retry or the dead letter. */
export interface Message<T = undefined> {
  /** The same on every attempt. Where the producer set none, from the first retry on. */
  readonly id: string;
  /** This run's number, from 1. */
  readonly attempt: number;
  readonly body: Buffer;
  readonly key: string | undefined;
  /** The routing key or tag that it was published with. */
  readonly subject: string | undefined;
  /** The producer's own. */
  readonly headers: Headers;
  /** It was published with no body at all, which on Kafka deletes its key. */
  readonly tombstone: boolean;
  /** What `decode` or `schema` made of it. */
  readonly value: T;
  /** The client library's own object. */
  readonly raw: unknown;
  text(): string;
  /** If the body is not JSON, what it throws dead-letters the message as `undecodable`. */
  json<J = unknown>(): J;
}

/** It copies only what the handler asks for, when it asks. */
export class JobMessage implements Message<unknown> {
  readonly attempt: number;
  value: unknown = undefined;
  readonly #job: Job;
  #view: Pick<Content, 'body' | 'headers'> | undefined = undefined;
  #body: Buffer | undefined = undefined;
  #headers: Headers | undefined = undefined;

  constructor(job: Job) {
    this.#job = job;
    this.attempt = job.attempts + 1;
  }

  /** Shows the handler what was inside a wrapper. */
  static unwrap(message: JobMessage, open: (content: Content) => Pick<Content, 'body' | 'headers'>): void {
    message.#view = open(message.#job.content);
  }

  static jobOf(message: Message<unknown>): Job {
    return (message as JobMessage).#job;
  }

  get #seen(): Pick<Content, 'body' | 'headers'> {
    return this.#view ?? this.#job.content;
  }

  get id(): string {
    return this.#job.id;
  }

  get body(): Buffer {
    this.#body ??= Buffer.from(this.#seen.body ?? NO_BYTES);
    return this.#body;
  }

  get key(): string | undefined {
    return keyText(this.#job.content.key);
  }

  get subject(): string | undefined {
    return this.#job.content.subject;
  }

  get headers(): Headers {
    this.#headers ??= copyOf(this.#seen.headers);
    return this.#headers;
  }

  get tombstone(): boolean {
    return this.#seen.body === null;
  }

  get raw(): unknown {
    this.#job.detach();
    return this.#job.delivery.raw;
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
