import { expect, it } from 'vitest';
import { fetchSome } from './fetch.ts';

const message = (entry) => ({ entry, getMessageId: () => `(1,${entry},-1,-1)` });
const entries = async (fetching) => (await fetching).map(({ entry }) => entry);

/** A client that loses the race every time: entry 0 goes to its buffer just as the first `receive` begins to wait. */
function racingClient() {
  const buffer = [];
  const waiting = [];
  let called: () => void;
  const receiving = new Promise((resolve) => {
    called = resolve;
  });
  return {
    receiving,
    batchReceive: async () => buffer.splice(0),
    receive() {
      buffer.push(message(0));
      called();
      return new Promise((resolve) => waiting.push(resolve));
    },
    arrive: (entry) => (waiting.shift() ?? ((each) => buffer.push(each)))(message(entry)),
  };
}

it('keeps the order when a message overtakes one in the buffer', async () => {
  const client = racingClient();
  const fetching = fetchSome(client);
  await client.receiving;
  client.arrive(1);
  client.arrive(2);
  expect(await entries(fetching)).toEqual([0, 1, 2]);
});

it('finds a stranded message, and keeps the open call for the next', async () => {
  const client = racingClient();
  expect(await entries(fetchSome(client))).toEqual([0]);
  client.arrive(1);
  client.arrive(2);
  expect(await entries(fetchSome(client))).toEqual([1, 2]);
});
