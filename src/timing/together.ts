let turn: Promise<void> | undefined;

/**
 * Resolves once the event loop has read all sockets that are ready. Those who wait for it then go on in step, which
 * keeps the processor's caches warm and wakes the other side once.
 */
export function together(): Promise<void> {
  turn ??= new Promise((resolve) =>
    setImmediate(() => {
      turn = undefined;
      resolve();
    }),
  );
  return turn;
}
