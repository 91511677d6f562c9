// One HTTP request at the hosted gateway, from an admitted caller, for as long as it is open.
import type { IncomingHttpHeaders } from 'node:http';
import type { Stopper } from '../../connector/stopper.js';
import type { Caller } from '../../domain/access/caller.js';
import type { Endpoint } from './directory.js';
import type { Reply } from './reply.js';
import type { Session } from './sessions.js';
import type { Listener } from './watcher.js';

export interface Visit {
  endpoint: Endpoint;
  caller: Caller;
  /** The position of the event log just before the caller was identified. */
  generation: number | undefined;
  /** Checks the credential again. */
  identify(): Promise<Caller>;
  /** When the credential runs out. */
  expiresAt(): number;
  /** For a stream: makes it end at `expiresAt`, which a key's rotation can bring forward. */
  watchExpiry?(): void;
  headers: IncomingHttpHeaders;
  reply: Reply;
  setSessionId(id: string): void;
  /** Called once, when the client has gone or has been answered. */
  onClose(act: () => void): void;
  session?: Session;
  listener?: Listener;
  /** Its JSON-RPC requests that are under way, by their ids. */
  running: Map<unknown, Stopper>;
}

/** Aborts those requests, which also ends a listening client's stream. */
export function stop({ running }: Visit, reason: Error): void {
  for (const controller of running.values()) controller.abort(reason);
}
