// A legacy client's session. What it began with is sealed into the session id, and what it has set since is in the
// database. So any replica can go on with it.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Greeting } from '../../connector/connection.js';
import type { Db } from '../../db/database.js';
import { deleteState, readState, setState } from '../../db/gateway-state.js';
import type { Sealer } from '../../domain/access/sealer.js';
import { sha256 } from '../../domain/digest.js';
import { RegistryError } from '../../domain/errors.js';
import { Refusal } from '../errors.js';
import type { ClientTerms } from '../protocol/request.js';

/** The server's own session, which all replicas then share. */
export interface ServerSession {
  /** Identifies the URL and the account that the server's session was opened with. */
  binding: string;
  sessionId: string;
  greeting: Greeting;
  /** They lead to the backend that has the session. */
  cookies?: [name: string, value: string][];
}

export interface Session {
  id: string;
  terms: ClientTerms;
  endsAt: number;
  server?: ServerSession;
}

interface SessionState {
  isEnded: boolean;
  logLevel?: string;
  uris: string[];
}

/** A change of a session's state. */
export type SessionChange = { isEnded: true } | { logLevel: string } | { uri: string; isSubscribed: boolean };

const LONGEST_ID = 4000;
const MOST_SUBSCRIPTIONS = 1000;
/** A session has an end, so that what is stored of it can go. Its client then begins another. */
const LIFETIME_MS = 30 * 86_400_000;
/** Other replicas say when they change a state. This bounds the effect of such a message being lost. */
const STATE_KEPT_MS = 5000;

export class Sessions {
  readonly #opened = new LRUCache<string, Session>({ maxSize: 2 ** 21, sizeCalculation: (_, key) => key.length });
  readonly #states = new LRUCache<string, Promise<Omit<SessionState, 'uris'>>>({ max: 20_000, ttl: STATE_KEPT_MS });

  constructor(
    private readonly sealer: Sealer,
    private readonly db: Db,
  ) {}

  begin(terms: ClientTerms): Session {
    const id = randomUUID();
    this.#states.set(id, Promise.resolve({ isEnded: false }));
    return { id, terms, endsAt: Date.now() + LIFETIME_MS };
  }

  /** It is good only for this caller at this endpoint. Proxies limit a header's length. */
  seal(userId: string, path: string, session: Session): string {
    const sealed = this.sealer.seal(['session', userId, path], session);
    return sealed.length > LONGEST_ID && session.server
      ? this.seal(userId, path, { ...session, server: undefined })
      : sealed;
  }

  async open(userId: string, path: string, sealed: string): Promise<Session> {
    const key = `${sealed} ${path} ${userId}`;
    let session = this.#opened.get(key);
    if (!session) {
      session = this.sealer.open<Session>(['session', userId, path], sealed);
      this.#opened.set(key, session);
    }
    if (session && session.endsAt > Date.now() && !(await this.stateOf(session)).isEnded) return session;
    throw new RegistryError('not_found', 'There is no such session. Send initialize again');
  }

  stateOf(session: Session): Promise<Omit<SessionState, 'uris'>> {
    const known = this.#states.get(session.id);
    if (known) return known;
    const state = this.read(session).then(({ isEnded, logLevel }) => ({ isEnded, logLevel }));
    state.catch(() => this.forget(session.id));
    this.#states.set(session.id, state);
    return state;
  }

  forget(id: string): void {
    this.#states.delete(id);
  }

  /** From the database, with the subscriptions. */
  async read({ id }: Session): Promise<SessionState> {
    const rows = await readState(this.db, id, 2 * MOST_SUBSCRIPTIONS);
    const stored = (wanted: string): unknown => rows.find(({ key }) => key === wanted)?.value;
    return {
      isEnded: stored('isEnded') === true,
      logLevel: stored('logLevel') as string | undefined,
      uris: rows.flatMap(({ key, value }) => (key.startsWith('uri ') ? String(value) : [])),
    };
  }

  async change(session: Session, change: SessionChange): Promise<void> {
    // Kept well past the session's end, since that goes by a replica's clock.
    const set = (key: string, value: unknown): Promise<void> =>
      setState(this.db, session.id, key, value, 2 * LIFETIME_MS);
    if ('isEnded' in change) await set('isEnded', true);
    else if ('logLevel' in change) await set('logLevel', change.logLevel);
    else if (!change.isSubscribed) await deleteState(this.db, session.id, `uri ${sha256(change.uri)}`);
    else if ((await this.read(session)).uris.length < MOST_SUBSCRIPTIONS)
      await set(`uri ${sha256(change.uri)}`, change.uri);
    else throw new Refusal(`The session has ${MOST_SUBSCRIPTIONS} subscriptions already.`, 'rate_limited');
    this.forget(session.id);
  }
}
