// A legacy client's session. All that a replica needs to continue it is sealed into the session id.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Greeting } from '../../connector/connection.js';
import type { Sealer } from '../../domain/access/sealer.js';
import { RegistryError } from '../../domain/errors.js';
import type { ClientTerms } from '../protocol/request.js';

/** The server's own session, which all replicas then share. */
export interface ServerSession {
  /** Identifies the URL and the account that the server's session was opened with. */
  binding: string;
  sessionId: string;
  greeting: Greeting;
}

export interface Session {
  id: string;
  client: ClientTerms;
  server?: ServerSession;
}

/** What a client has set since it began. The replicas tell each other. */
export interface SessionState {
  isEnded?: boolean;
  logLevel?: string;
  uris: Set<string>;
}

const LONGEST_ID = 4000;
const DAY_MS = 86_400_000;

export class Sessions {
  readonly #opened = new LRUCache<string, Session>({ maxSize: 2 ** 21, sizeCalculation: (_, key) => key.length });
  readonly #states = new LRUCache<string, SessionState>({ max: 50_000, ttl: DAY_MS, updateAgeOnGet: true });

  constructor(private readonly sealer: Sealer) {}

  static begin(client: ClientTerms): Session {
    return { id: randomUUID(), client };
  }

  /** It is good only for this caller at this endpoint. Proxies limit a header's length. */
  seal(userId: string, path: string, session: Session): string {
    const sealed = this.sealer.seal(['session', userId, path], session);
    if (sealed.length <= LONGEST_ID) return sealed;
    if (session.server) return this.seal(userId, path, { ...session, server: undefined });
    throw new RegistryError('too_large', "The client's capabilities are too large");
  }

  open(userId: string, path: string, sealed: string): Session {
    const key = `${sealed} ${path} ${userId}`;
    let session = this.#opened.get(key);
    if (!session) {
      session = this.sealer.open<Session>(['session', userId, path], sealed);
      this.#opened.set(key, session);
    }
    if (session && !this.#states.get(session.id)?.isEnded) return session;
    throw new RegistryError('not_found', 'There is no such session. Send initialize again');
  }

  peek(id: string): SessionState | undefined {
    return this.#states.get(id);
  }

  stateOf(id: string): SessionState {
    const state = this.#states.get(id) ?? { uris: new Set<string>() };
    this.#states.set(id, state);
    return state;
  }
}
