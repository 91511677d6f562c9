// Who is signed in. A key or a provider's token stays in this tab, and goes when it closes.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { type ClientOptions, createClient, type LookoutClient, type Schemas } from '../client/index.js';

export interface Session {
  client: LookoutClient;
  settings: Schemas['ConsoleSettings'];
  categories: Schemas['Category'][];
  /** Absent in the anonymous view. */
  identity?: Schemas['Whoami'];
  /** The credential for an endpoint of the hosted gateway. */
  tokenAt(path: string): Promise<string | undefined>;
}

const TOKEN = 'lookout.token';

export const HOME = new URL('.', location.href).href;

export const storedToken = (): string | undefined => sessionStorage.getItem(TOKEN) ?? undefined;

export function storeToken(token: string | undefined): void {
  if (token) sessionStorage.setItem(TOKEN, token);
  else sessionStorage.removeItem(TOKEN);
}

export type Token = ClientOptions['token'];

/** `onRefused` is called once the credential has ended and there is no newer one. */
export const clientFor = (token?: Token, onRefused?: () => void): LookoutClient =>
  createClient({
    url: HOME,
    retries: 1,
    async token(refused) {
      const next = typeof token === 'function' ? await token(refused) : token;
      if (!next || next === refused) onRefused?.();
      return next;
    },
  });

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = (): Session => useContext(SessionContext) as Session;

// These only choose what to offer. The registry decides what is allowed.
export const hasRole = ({ identity }: Session, ...roles: Schemas['Role'][]): boolean =>
  identity?.roles.some((role) => role === 'admin' || roles.includes(role)) ?? false;

export const owns = (session: Session, name: string): boolean =>
  hasRole(session, 'admin') ||
  (hasRole(session, 'publisher') &&
    (session.identity?.namespaces ?? []).some((space) => name.startsWith(`${space}/`) || name.startsWith(`${space}.`)));

export const oversees = (session: Session, name: string): boolean =>
  hasRole(session, 'reviewer') || owns(session, name);
