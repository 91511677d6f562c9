// Lookout's own sign-in. The browser's cookie stands for it, and each tab gets short tokens with that.
import { HOME } from './session.js';

const ADDRESS = `${HOME}oauth/console`;
const RENEW_AHEAD_SECONDS = 60;

async function ask(method: 'POST' | 'DELETE', query = ''): Promise<{ token?: string; expiresInSeconds?: number }> {
  // Under the console's own policy a browser would hide the origin, which the registry checks.
  const response = await fetch(ADDRESS + query, { method, referrerPolicy: 'same-origin' }).catch(() => {
    throw new Error('The registry cannot be reached.');
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error_description ?? `The registry answered ${response.status}.`);
  return answer;
}

let held: { token?: string; renewAt: number } | undefined;
let asking: Promise<void> | undefined;

/** Undefined where nobody is signed in. */
export async function loginToken(refused?: string): Promise<string | undefined> {
  if (!held || held.renewAt <= Date.now() || (refused && refused === held.token)) {
    asking ??= ask('POST')
      .then(({ token, expiresInSeconds = 0 }) => {
        held = { token, renewAt: Date.now() + (expiresInSeconds - RENEW_AHEAD_SECONDS) * 1000 };
      })
      .finally(() => {
        asking = undefined;
      });
    await asking;
  }
  return held?.token;
}

/** A token is good at one endpoint alone. */
export const loginTokenAt = async (path: string): Promise<string | undefined> =>
  (await ask('POST', `?${new URLSearchParams({ path })}`)).token;

export const beginLogin = (): void =>
  location.assign(`${ADDRESS}?${new URLSearchParams({ page: location.hash.slice(1) })}`);

export async function endLogin(): Promise<void> {
  await ask('DELETE');
  held = undefined;
}
