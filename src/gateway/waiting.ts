/** Waits for work that others may share, and so leaves it running when the time is up or the signal comes. */
export function waitFor<T>(work: Promise<T>, ms: number, whenLate: () => T, signal?: AbortSignal): Promise<T> {
  let release = (): void => {};
  return new Promise<T>((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    const timer = setTimeout(() => Promise.resolve().then(whenLate).then(resolve, reject), ms);
    release = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
    };
    if (signal?.aborted) onAbort();
    signal?.addEventListener('abort', onAbort);
    work.then(resolve, reject);
  }).finally(release);
}

export const ignore = (): undefined => undefined;

export const whenAborted = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener('abort', resolve)));
