// Who is signed in in a browser. The cookie holds a random id, and the session itself is in the database.
import { randomBytes } from 'node:crypto';
import type { KoaContextWithOIDC as Context } from 'oidc-provider';
import type { Caller } from '../domain/access/caller.js';
import { RegistryError } from '../domain/errors.js';
import { endSource } from '../registry/identity/access-tokens.js';
import { confirmedLogin, rightsIn } from '../registry/identity/logins.js';
import type { Registry } from '../registry/registry.js';
import { Records, recordIdOf } from './records.js';

export interface BrowserSession {
  /** Of its record. */
  id: string;
  personId: string;
  /** An older one only tells whose consents to look at, before the provider is asked again. */
  isCurrent: boolean;
}

const KIND = 'Browser';
const COOKIE = 'lookout';
const WORKING_DAY_SECONDS = 12 * 3600;
const REMEMBERED_SECONDS = 90 * 86_400;
/** One sign-in has several steps, which need not each ask the provider. */
export const JUST_CONFIRMED_MS = 30_000;

/** With this prefix, a neighbouring subdomain cannot set the cookie. */
const fullName = (context: Context, name: string): string => (context.secure ? `__Host-${name}` : name);

export const readCookie = (context: Context, name: string): string | undefined =>
  context.cookies.get(fullName(context, name));

/** Without a value, it is removed. */
export function setCookie(context: Context, name: string, value?: string, seconds = 0): void {
  context.cookies.set(fullName(context, name), value ?? null, { sameSite: 'lax', maxAge: seconds * 1000 });
}

/** SameSite lets a sibling subdomain's page through, or another port's, so the browser's own word is checked too. */
export function requireOwnPage({ publicUrl }: Registry, context: Context): void {
  const { origin = new URL(publicUrl).origin, 'sec-fetch-site': site = 'same-origin' } = context.headers;
  if (origin !== new URL(publicUrl).origin || site !== 'same-origin')
    throw new RegistryError('forbidden', `This request must come from a page at ${publicUrl}`);
}

export async function sessionOf(registry: Registry, context: Context): Promise<BrowserSession | undefined> {
  const secret = readCookie(context, COOKIE) ?? '';
  const { accountId: personId, iat = 0 } = (secret && (await new Records(registry, KIND).find(secret))) || {};
  if (!personId) return undefined;
  return { id: recordIdOf(KIND, secret), personId, isCurrent: Date.now() / 1000 - iat < WORKING_DAY_SECONDS };
}

/** Undefined unless the session is current and the provider still vouches for its person. */
export const personIn = async (registry: Registry, session: BrowserSession | undefined): Promise<Caller | undefined> =>
  session?.isCurrent
    ? rightsIn(registry, await confirmedLogin(registry, session.personId, JUST_CONFIRMED_MS))
    : undefined;

export async function beginSession(registry: Registry, context: Context, personId: string): Promise<void> {
  const former = await sessionOf(registry, context);
  // Sign-ins in several tabs share the session, so that signing out ends the tokens of them all.
  const secret =
    (former?.personId === personId && former.isCurrent && readCookie(context, COOKIE)) ||
    randomBytes(32).toString('base64url');
  if (former && former.id !== recordIdOf(KIND, secret))
    await endSource(registry, former.id, 'A new sign-in in the same browser');
  await new Records(registry, KIND).upsert(secret, { accountId: personId, iat: Date.now() / 1000 }, REMEMBERED_SECONDS);
  setCookie(context, COOKIE, secret, REMEMBERED_SECONDS);
}

export async function endSession(registry: Registry, context: Context): Promise<void> {
  const session = await sessionOf(registry, context);
  if (session) await endSource(registry, session.id, 'Signed out of the console');
  setCookie(context, COOKIE);
}
