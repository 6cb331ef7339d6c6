// A consumer in a process of its own. It reports the text of each message that it runs.
import { Server } from 'node:net';
import { consume, fixed } from '@redeliver/core';
import { kafka } from '@redeliver/kafka';

const { options, subscription, onOtherHost } = JSON.parse(process.argv[2]);
if (onOtherHost) {
  // There, abstract sockets have a namespace of their own.
  const { listen } = Server.prototype;
  Server.prototype.listen = function ({ path }) {
    return listen.call(this, { path: path.replace('redeliver', 'elsewhere') });
  };
}
process.on('disconnect', () => process.exit());
const policy = { attempts: 2, backoff: fixed(50), maxDelay: '500ms' };
await consume(kafka(options), { ...subscription, policy, handle: (message) => void process.send(message.text()) });
