type Listener = () => void;

/**
 * An AbortController and its signal in one, with only what the connector, undici and Node's timers use. A call through
 * a gateway needs three, and Node 20's own take a tenth of its time.
 */
export class Stopper {
  aborted = false;
  reason: unknown;
  #listeners: Listener[] = [];

  get signal(): AbortSignal {
    return this as unknown as AbortSignal;
  }

  abort(reason: unknown = new DOMException('The request was cancelled', 'AbortError')): void {
    if (this.aborted) return;
    [this.aborted, this.reason] = [true, reason];
    for (const listener of this.#listeners) listener();
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  addEventListener(_type: 'abort', listener: Listener): void {
    this.#listeners.push(listener);
  }

  removeEventListener(_type: 'abort', listener: Listener): void {
    this.#listeners = this.#listeners.filter((other) => other !== listener);
  }
}
