import { allEnd, DONE, LOST, type Result, type Route, resultOf } from '@redeliver/core/driver';
import { refuseErrors } from '@redeliver/core/internal';
import { EXPIRED, statusError } from '../errors.ts';
import { POLL_MS } from '../protocol/limits.ts';
import { statusIn } from '../protocol/protobuf.ts';
import { ackRequest } from '../protocol/requests.ts';
import { duration, inBytes, methods, model, requests, tagFilter } from '../protocol/stubs.ts';
import { checkGroup } from '../topology/group.ts';
import { type Leased, Received } from './delivery.ts';
import type { Registration } from './registration.ts';

/** One topic on one broker. A poll reads all its queues, and the group's retries of it. */
export interface PollTarget {
  readonly topic: string;
  readonly broker: string;
  readonly tags: readonly string[];
}

/** One way to take messages from a group's targets. */
export interface Reader {
  poll(target: PollTarget, max: number, leaseMs: number, signal: AbortSignal): Promise<Leased[]>;
  ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]>;
}

/** A proxy in LOCAL mode (5.3.3) keeps the old start offset and one field too many, so that acks do nothing. */
export function repairHandle(handle: string): string {
  const fields = handle.split(' ');
  return fields.length === 10 ? [fields[7], ...fields.slice(1, 8), fields[9]].join(' ') : handle;
}

/** The calls that a member of a consumer group can make. */
export class GroupClient implements Reader {
  readonly registration: Registration;
  readonly #route: Route;

  constructor(registration: Registration, route: Route) {
    this.registration = registration;
    this.#route = route;
  }

  /** `signal` stops only the wait for a registration. */
  async poll(target: PollTarget, max: number, leaseMs: number, signal: AbortSignal): Promise<Received[]> {
    const registration = await this.registration.get(signal);
    const { connection, clientId } = registration;
    const queue = new model.MessageQueue()
      .setTopic(connection.resource(target.topic))
      .setId(-1)
      .setBroker(new model.Broker().setName(target.broker));
    const request = new requests.ReceiveMessageRequest()
      .setGroup(connection.resource(this.#route.group))
      .setMessageQueue(queue)
      .setFilterExpression(tagFilter(target.tags))
      .setBatchSize(max)
      .setInvisibleDuration(duration(leaseMs))
      .setLongPollingTimeout(duration(POLL_MS));
    try {
      // Under settings that have changed since the start, a poll could break the policy.
      refuseErrors(checkGroup(this.#route, registration));
      const messages = await connection.poll(request, clientId);
      const now = performance.now();
      return messages.map((message) => new Received(target.topic, message, now));
    } catch (thrown) {
      // A proxy that has forgotten the registration reports only an internal error.
      registration.end();
      throw thrown;
    }
  }

  /** One request for each topic. */
  async ack(deliveries: readonly Leased[], signal: AbortSignal): Promise<Result[]> {
    const results = allEnd(deliveries, DONE);
    const { connection, clientId } = await this.registration.get(signal);
    const ackTopic = async (topic: string): Promise<void> => {
      const entries = deliveries.filter((delivery) => delivery.topic === topic);
      const request = ackRequest(connection.resource(this.#route.group), connection.resource(topic), entries);
      const bytes = await connection.call(inBytes(methods.ackMessage), request, signal, clientId);
      if (statusIn(bytes)?.getCode() === model.Code.OK) return;
      const reply = methods.ackMessage.responseDeserialize(bytes);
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
  async changeInvisibility(delivery: Leased, ms: number, signal: AbortSignal, suspend = false): Promise<Result> {
    const { connection, clientId } = await this.registration.get(signal);
    const request = new requests.ChangeInvisibleDurationRequest()
      .setGroup(connection.resource(this.#route.group))
      .setTopic(connection.resource(delivery.topic))
      .setMessageId(delivery.id)
      .setReceiptHandle(delivery.handle)
      .setInvisibleDuration(duration(ms))
      .setSuspend(suspend);
    const sentAt = performance.now();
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
    const { connection, clientId } = await this.registration.get(signal);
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
