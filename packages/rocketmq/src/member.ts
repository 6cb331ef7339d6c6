import { allEnd, DONE, LOST, type Result, type Route, refuseErrors, resultOf } from '@redeliver/core/driver';
import { type Leased, Received } from './delivery.ts';
import { EXPIRED, statusError } from './errors.ts';
import { checkGroup } from './inspect.ts';
import { POLL_MS } from './limits.ts';
import { duration, methods, model, requests, tagFilter } from './protocol.ts';
import type { Proxies } from './proxy.ts';
import { Session } from './session.ts';

/** One topic on one broker. A poll reads all its queues, and the group's retries of it. */
export interface Feed {
  readonly topic: string;
  readonly broker: string;
  readonly tags: readonly string[];
}

/** One way to take messages from a group's feeds. */
export interface Reader {
  poll(feed: Feed, max: number, leaseMs: number, signal: AbortSignal): Promise<Leased[]>;
  ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]>;
}

/** A proxy in LOCAL mode (5.3.3) keeps the old start offset and one field too many, so that acks do nothing. */
export function repairHandle(handle: string): string {
  const fields = handle.split(' ');
  return fields.length === 10 ? [fields[7], ...fields.slice(1, 8), fields[9]].join(' ') : handle;
}

/** The calls that a member of a consumer group can make. */
export class Member implements Reader {
  readonly session: Session;
  readonly #route: Route;

  constructor(proxies: Proxies, route: Route) {
    this.session = new Session(proxies, route);
    this.#route = route;
  }

  /** `signal` stops only the wait for a session. */
  async poll(feed: Feed, max: number, leaseMs: number, signal: AbortSignal): Promise<Received[]> {
    const session = await this.session.get(signal);
    const { connection, clientId } = session;
    const queue = new model.MessageQueue()
      .setTopic(connection.resource(feed.topic))
      .setId(-1)
      .setBroker(new model.Broker().setName(feed.broker));
    const request = new requests.ReceiveMessageRequest()
      .setGroup(connection.resource(this.#route.group))
      .setMessageQueue(queue)
      .setFilterExpression(tagFilter(feed.tags))
      .setBatchSize(max)
      .setInvisibleDuration(duration(leaseMs))
      .setLongPollingTimeout(duration(POLL_MS));
    try {
      // A proxy that restarts before its broker falls back to stock settings, under which a poll breaks the policy.
      refuseErrors(checkGroup(this.#route, session));
      const messages = await connection.poll(request, clientId);
      const now = Date.now();
      return messages.map((message) => new Received(feed.topic, message, now));
    } catch (thrown) {
      // A proxy that has forgotten the session reports only an internal error.
      session.end();
      throw thrown;
    }
  }

  /** One request for each topic. */
  async ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    const results = allEnd(deliveries, DONE);
    const { connection, clientId } = await this.session.get(signal);
    const ackTopic = async (topic: string): Promise<void> => {
      const request = new requests.AckMessageRequest()
        .setGroup(connection.resource(this.#route.group))
        .setTopic(connection.resource(topic));
      for (const { topic: its, id, handle } of deliveries) {
        if (its === topic) request.addEntries().setMessageId(id).setReceiptHandle(handle);
      }
      const reply = await connection.call(methods.ackMessage, request, signal, clientId);
      if (reply.getStatus()?.getCode() === model.Code.OK) return;
      // With enableBatchAck the entries come in another order.
      const statuses = new Map(reply.getEntriesList().map((entry) => [entry.getReceiptHandle(), entry.getStatus()]));
      deliveries.forEach(({ topic: its, handle }, index) => {
        if (its === topic) results[index] = outcome(connection.label, topic, statuses.get(handle) ?? reply.getStatus());
      });
    };
    await Promise.all([...new Set(deliveries.map(({ topic }) => topic))].map(ackTopic));
    return results;
  }

  /** Keeps it invisible for `ms` from now. When that ends its count rises, unless `suspend` is set. */
  async hide(delivery: Leased, ms: number, signal: AbortSignal, suspend = false): Promise<Result> {
    const { connection, clientId } = await this.session.get(signal);
    const request = new requests.ChangeInvisibleDurationRequest()
      .setGroup(connection.resource(this.#route.group))
      .setTopic(connection.resource(delivery.topic))
      .setMessageId(delivery.id)
      .setReceiptHandle(delivery.handle)
      .setInvisibleDuration(duration(ms))
      .setSuspend(suspend);
    const sentAt = Date.now();
    return connection.call(methods.changeInvisibleDuration, request, signal, clientId).then((reply) => {
      const result = outcome(connection.label, delivery.topic, reply.getStatus());
      if (result !== DONE) return result;
      delivery.handle = repairHandle(reply.getReceiptHandle());
      delivery.leasedAt = sentAt;
      return DONE;
    }, resultOf);
  }

  /** The broker copies it to `%DLQ%<group>`, and the proxy then acks it. */
  async forward(delivery: Leased, signal: AbortSignal): Promise<Result> {
    const { connection, clientId } = await this.session.get(signal);
    const request = new requests.ForwardMessageToDeadLetterQueueRequest()
      .setGroup(connection.resource(this.#route.group))
      .setTopic(connection.resource(delivery.topic))
      .setMessageId(delivery.id)
      .setReceiptHandle(delivery.handle)
      .setDeliveryAttempt(delivery.count)
      .setMaxDeliveryAttempts(delivery.count);
    return connection
      .call(methods.forwardMessageToDeadLetterQueue, request, signal, clientId)
      .then((reply) => outcome(connection.label, delivery.topic, reply.getStatus()), resultOf);
  }
}

function outcome(broker: string, topic: string, status: model.Status | undefined): Result {
  if (status?.getCode() === model.Code.OK) return DONE;
  return status?.getCode() === EXPIRED ? LOST : resultOf(statusError(broker, topic, status));
}
