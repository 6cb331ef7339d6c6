// Only the client's generated stubs are loaded. Its entry point prints, writes log files and keeps the process alive.
import durations from 'google-protobuf/google/protobuf/duration_pb.js';
import model from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/definition_pb.js';
import service from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_grpc_pb.js';
import requests from 'rocketmq-client-nodejs/proto/apache/rocketmq/v2/service_pb.js';

export { model, requests };
export const methods = service.MessagingServiceService;

export function duration(ms: number): durations.Duration {
  return new durations.Duration().setSeconds(Math.floor(ms / 1000)).setNanos(Math.floor(ms % 1000) * 1e6);
}

const asIs = (bytes: Buffer): Buffer => bytes;

/** The same method, for a caller that encodes the request and decodes the reply itself. */
export const inBytes = ({ path }: { path: string }) => ({ path, requestSerialize: asIs, responseDeserialize: asIs });

/** Every message, if there are no tags. */
export function tagFilter(tags: readonly string[]): model.FilterExpression {
  return new model.FilterExpression().setType(model.FilterType.TAG).setExpression(tags.join('||') || '*');
}
