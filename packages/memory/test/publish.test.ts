import { setTimeout as delay } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { numbered, rig } from './rig.ts';

it.each([
  ['sends one call after another to a source that keeps order', false, 1],
  ['overlaps large calls, two at most, where the source keeps none', true, 2],
])('%s', async (_, unordered, mostAtOnce) => {
  const { broker, publish } = await rig();
  const { driver } = broker.internals();
  const [rules, send] = [driver.rules.bind(driver), driver.send.bind(driver)];
  const seen = { open: 0, most: 0, sent: 0 };
  driver.rules = (to) => ({ ...rules(to), unordered });
  driver.send = async (to, messages, signal) => {
    seen.most = Math.max(seen.most, ++seen.open);
    await delay(20);
    seen.open--;
    seen.sent += messages.length;
    return send(to, messages, signal);
  };
  await Promise.all(numbered(4).map(() => publish(numbered(100))));
  expect(seen).toEqual({ open: 0, most: mostAtOnce, sent: 400 });
});

it('goes on past its patience while a throttled broker takes some messages', async () => {
  const { broker, publish } = await rig();
  const { driver } = broker.internals();
  const [send, now] = [driver.send.bind(driver), performance.now.bind(performance)];
  const throttled = { status: 'failed', transient: true, cause: new Error('over quota') };
  let skippedMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + skippedMs);
  onTestFinished(() => clock.mockRestore());
  driver.send = async (to, [first, ...rest], signal) => {
    skippedMs += 20_000;
    return [...(await send(to, [first], signal)), ...rest.map(() => throttled)];
  };
  await expect(publish(numbered(3))).resolves.toBeUndefined();
});
