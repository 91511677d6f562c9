import { expect, onTestFinished, test, vi } from 'vitest';
import { Refresher } from '../../src/gateway/upstream/refresher.js';

test('after a failure a list waits for the next read, but only briefly and once if that hangs', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const read = vi
    .fn()
    .mockRejectedValueOnce(new Error('down'))
    .mockReturnValue(new Promise(() => {}));
  const refresher = new Refresher(read, 10);
  await refresher.freshIfQuick();
  await refresher.freshIfQuick();
  expect(read).toHaveBeenCalledTimes(1);

  await vi.advanceTimersByTimeAsync(1000);
  const listed = vi.fn();
  void refresher.freshIfQuick().then(listed);
  await vi.advanceTimersByTimeAsync(500);
  expect(listed).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(500);
  expect(listed).toHaveBeenCalled();
  await refresher.freshIfQuick();
  expect(read).toHaveBeenCalledTimes(2);
});
