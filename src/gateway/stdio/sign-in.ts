// A server's token from the person's own sign-in in the browser.

import { getGlobalDispatcher } from 'undici';
import type { HttpHead } from '../../connector/failure.js';
import { signInByBrowser } from '../../connector/oauth/browser.js';
import { changeGrant, grantFileOf, readGrant, renewStoredGrant } from '../../connector/oauth/grant-file.js';
import { findAuthority, type Grant, isDue, SignInFailure } from '../../connector/oauth/grants.js';
import { challengeIn, isSameIssuer, scopesIn } from '../../connector/oauth/metadata.js';
import { fetchOver, sendThrough } from '../../connector/send.js';
import { Refusal } from '../errors.js';
import type { Credential, Remote } from '../upstream/remote.js';
import type { Surroundings } from './credentials.js';
import type { CredentialRule } from './profile.js';

export interface SignIn {
  page: URL;
  granted: Promise<unknown>;
}

const ISSUER_TIMEOUT_MS = 20_000;

const fetch = fetchOver(
  sendThrough(getGlobalDispatcher(), () => {}),
  ISSUER_TIMEOUT_MS,
);

export class SignedInCredential implements Credential {
  /** The server's last refusal, which says where to sign in and for which scopes. */
  refusal: HttpHead | undefined;
  readonly #file: string;
  #grant: Grant | undefined;
  #signIn: Promise<SignIn> | undefined;

  constructor(
    serverId: string,
    public remote: Remote,
    private readonly rule: CredentialRule,
    surroundings: Surroundings,
  ) {
    this.#file = grantFileOf(serverId, remote.url, surroundings.environment);
  }

  isFor({ origin }: URL): boolean {
    return origin === this.rule.origin;
  }

  async token(): Promise<string | undefined> {
    this.#grant ??= await readGrant(this.#file);
    const issuers = this.remote.authorisation?.issuers ?? [];
    const { issuer = '', accessToken = '' } = this.#grant ?? {};
    if (issuers.length > 0 && !issuers.some((approved) => isSameIssuer(approved, issuer))) this.#grant = undefined;
    if (this.#grant && isDue(this.#grant)) await this.renew(accessToken);
    return this.#grant?.accessToken;
  }

  /** A token that cannot be renewed is kept, since some servers refuse a good one for a method that they do not know. */
  async renew(refused: string): Promise<boolean> {
    this.#grant = await renewStoredGrant(fetch, this.#file, refused).catch((failure: SignInFailure) => {
      throw new Refusal(`The sign-in could not be renewed: ${failure.message}.`);
    });
    return true;
  }

  /** A sign-in that is under way is shared. */
  signIn(browser: boolean): Promise<SignIn> {
    if (!this.#signIn) {
      this.#signIn = this.#begin(browser);
      const end = (): void => {
        this.#signIn = undefined;
      };
      this.#signIn.then(({ granted }) => granted).then(end, end);
    }
    return this.#signIn;
  }

  async #begin(browser: boolean): Promise<SignIn> {
    const { url, authorisation } = this.remote;
    try {
      const found = await findAuthority(fetch, new URL(url), challengeIn(this.refusal), authorisation?.issuers);
      const authority = { ...found, scopes: scopesIn([...found.scopes, ...(this.#grant?.scopes ?? [])]) };
      const options = { ...this.rule, browser, name: 'lookout gateway', keeps: true };
      const { page, granted } = await signInByBrowser(fetch, authority, options);
      const keep = async (grant: Grant): Promise<void> => {
        this.#grant = await changeGrant(this.#file, async () => grant);
      };
      return { page, granted: granted.then(keep) };
    } catch (error) {
      throw error instanceof SignInFailure ? new Refusal(`Signing in failed: ${error.message}.`) : error;
    }
  }
}
