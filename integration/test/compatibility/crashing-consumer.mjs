// A consumer of the old release that dies of its first message, and prints "marked" if it stored a crash marker first.
import { writeSync } from 'node:fs';

const { files, name, url, route, lease } = JSON.parse(process.argv[2]);
const [{ consume, fixed }, { bind }, drivers] = await Promise.all(files.map((file) => import(file)));
const broker = drivers[name](url);
const subscription = { ...route, policy: { attempts: 3, backoff: fixed('1s'), maxDelay: '1s' } };

const { driver } = bind(broker, subscription).link;
const open = driver.open.bind(driver);
driver.open = async (...args) => {
  const receiver = await open(...args);
  const add = receiver.marks.add.bind(receiver.marks);
  receiver.marks.add = async (...given) => {
    const earlier = await add(...given);
    writeSync(1, 'marked\n');
    return earlier;
  };
  return receiver;
};
await consume(broker, { ...subscription, lease, handle: () => process.kill(process.pid, 'SIGKILL') });
