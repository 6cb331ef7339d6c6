interface Phase {
  readonly producer: string | undefined;
  /** Every send of earlier phases has ended. */
  readonly started: Promise<void>;
  ended: Promise<void>;
}

const ignore = (): void => {};

/** Keeps the order of overlapping sends to a topic. One producer does that by itself, so only a change of producer waits. */
export class SendOrder {
  readonly #byTopic = new Map<string, Phase>();

  /** `producer` names the one that `send` uses, or is `undefined` if it uses several. */
  run<T>(topic: string, producer: string | undefined, send: () => Promise<T>): Promise<T> {
    let phase = this.#byTopic.get(topic);
    if (!phase || producer === undefined || phase.producer !== producer) {
      const started = phase?.ended ?? Promise.resolve();
      phase = { producer, started, ended: started };
      this.#byTopic.set(topic, phase);
    }
    const sent = phase.started.then(send);
    phase.ended = Promise.allSettled([phase.ended, sent]).then(ignore);
    return sent;
  }
}
