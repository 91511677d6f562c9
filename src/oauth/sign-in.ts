// The steps of a sign-in in the browser: the consent, the visit to the company's provider, and the way back.
import type Provider from 'oidc-provider';
import { type KoaContextWithOIDC as Context, errors, type Interaction } from 'oidc-provider';
import type { Caller } from '../domain/access/caller.js';
import { SCOPES } from '../domain/access/claims.js';
import { audienceAt, permissionsFor } from '../domain/access/endpoints.js';
import { ACCESS_TOKEN_SECONDS } from '../domain/access/people.js';
import { logged } from '../domain/call-log.js';
import { RegistryError } from '../domain/errors.js';
import { type Attempt, OfflineRefused } from '../outbound/provider.js';
import { gatewayOf } from '../registry/gateway/parts.js';
import { signConsoleToken } from '../registry/identity/access-tokens.js';
import { type ConsentRequest, hasConsented, storeConsent } from '../registry/identity/consents.js';
import { loginOf, storeSignIn } from '../registry/identity/logins.js';
import { logRefusal } from '../registry/operations/security-log.js';
import type { Registry } from '../registry/registry.js';
import { beginSession, endSession, personIn, readCookie, requireOwnPage, sessionOf, setCookie } from './browser.js';
import { withoutLoopbackPort } from './clients.js';
import { consentPage } from './pages.js';
import { INTERACTION_PATH, SIGN_IN_SECONDS } from './provider.js';

/** Why the browser went to the provider: for a client's request, or for a page of the console. */
type Purpose = { uid: string; isAllowed: boolean } | { fragment: string };

export type Step = Exclude<keyof SignIn, 'take'>;

const LONGEST_FRAGMENT = 1500;
const READING_SECONDS = 8;

const attemptCookie = (state: string): string => `lookout-${state.slice(0, 12)}`;

const resourcesOf = ({ params }: Interaction): string[] => [params.resource].flat().map(String);

export class SignIn {
  /** Of the client's request, once this browser is known to have begun it. */
  #uid: string | undefined;

  constructor(
    private readonly registry: Registry,
    private readonly provider: Provider,
    private readonly context: Context,
  ) {}

  /** A person who is refused reads why, and the browser then takes the refusal to the client, which is waiting. */
  async take(step: Step): Promise<void> {
    try {
      await this[step]();
    } catch (error) {
      const isRefusal = error instanceof RegistryError && error.code === 'forbidden';
      const interaction = isRefusal && this.#uid && (await this.provider.Interaction.find(this.#uid));
      if (interaction) {
        interaction.result = { error: 'access_denied', error_description: error.message };
        await interaction.persist();
        this.context.set('Refresh', `${READING_SECONDS}; url=${interaction.returnTo}`);
      }
      throw error;
    }
  }

  /** MCP asks for the consent before the visit to the provider, which may let the person through unasked. */
  async show(): Promise<void> {
    const { registry, context } = this;
    const interaction = await this.#interaction();
    const request = await this.#requestIn(interaction);
    const session = await sessionOf(registry, context);
    const person = await personIn(registry, session);
    if (session && (await hasConsented(registry, session.personId, request)))
      return person
        ? this.#finish(interaction, person)
        : this.#visitProvider({ uid: interaction.uid, isAllowed: false });
    context.body = consentPage(registry.publicUrl, {
      request,
      redirect: interaction.params.redirect_uri as string | undefined,
      audiences: this.#audiencesOf(interaction),
      personName: person?.name,
      action: `${registry.publicUrl}${INTERACTION_PATH}/${interaction.uid}`,
    });
  }

  async allow(): Promise<void> {
    const { registry, context } = this;
    requireOwnPage(registry, context);
    const interaction = await this.#interaction();
    const person = await personIn(registry, await sessionOf(registry, context));
    return person ? this.#consent(interaction, person) : this.#visitProvider({ uid: interaction.uid, isAllowed: true });
  }

  async deny(): Promise<void> {
    requireOwnPage(this.registry, this.context);
    await this.#resume(await this.#interaction(), {
      error: 'access_denied',
      error_description: 'The person denied it',
    });
  }

  async callback(): Promise<void> {
    const { registry, context } = this;
    const state = String(context.query.state);
    const sealed = /^[\w-]+$/.test(state) && readCookie(context, attemptCookie(state));
    const opened = sealed && gatewayOf(registry).sealer.open<[Attempt, Purpose, number]>(['attempt', state], sealed);
    if (!opened || opened[2] < Date.now()) throw new errors.SessionNotFound('no attempt has that state');
    const [attempt, purpose] = opened;
    setCookie(context, attemptCookie(state));
    if ('uid' in purpose) this.#uid = purpose.uid;
    const answer = await loginOf(registry)
      .provider.finish(attempt, context.querystring)
      .catch((error) => {
        if (error instanceof OfflineRefused) return undefined;
        if (error.code === 'forbidden')
          logRefusal(registry, { type: 'sign_in', reason: 'provider', client: { address: logged(context.ip) } });
        throw error;
      });
    if (!answer) return this.#visitProvider(purpose, false);
    const person = await storeSignIn(registry, answer);
    await beginSession(registry, context, person.id);
    if ('fragment' in purpose) return this.#redirect(`${registry.publicUrl}/#${purpose.fragment}`);
    // Somebody else may have signed in than the one whose consent was found.
    if (!purpose.isAllowed) return this.#redirect(`${registry.publicUrl}${INTERACTION_PATH}/${purpose.uid}`);
    const interaction = await this.provider.Interaction.find(purpose.uid);
    if (!interaction) throw new errors.SessionNotFound('the request has expired');
    await this.#consent(interaction, person);
  }

  beginForConsole(): Promise<void> {
    const fragment = String(this.context.query.page ?? '/');
    return this.#visitProvider({ fragment: Buffer.byteLength(fragment) > LONGEST_FRAGMENT ? '/' : fragment });
  }

  /** The console keeps no refresh token. Each tab asks here, with the browser's cookie. */
  async issueConsoleToken(): Promise<void> {
    const { registry, context } = this;
    requireOwnPage(registry, context);
    const session = await sessionOf(registry, context);
    const person = await personIn(registry, session);
    const token = session && person && (await signConsoleToken(registry, person.id, session.id));
    context.body = token ? { token, expiresInSeconds: ACCESS_TOKEN_SECONDS } : {};
  }

  async signOutOfConsole(): Promise<void> {
    requireOwnPage(this.registry, this.context);
    await endSession(this.registry, this.context);
    this.context.body = {};
  }

  /** It is found by a cookie, so only the browser that began the request has it. */
  async #interaction(): Promise<Interaction> {
    const { req, res, path } = this.context;
    const interaction = await this.provider.interactionDetails(req, res);
    if (!path.startsWith(`${INTERACTION_PATH}/${interaction.uid}`)) throw new errors.SessionNotFound('another request');
    this.#uid = interaction.uid;
    return interaction;
  }

  #audiencesOf(interaction: Interaction): string[] {
    return resourcesOf(interaction).flatMap((resource) => audienceAt(this.registry.publicUrl, resource) ?? []);
  }

  async #requestIn(interaction: Interaction): Promise<ConsentRequest> {
    const { client_id: clientId, redirect_uri: redirect, scope } = interaction.params as Record<string, string>;
    const client = await this.provider.Client.find(String(clientId));
    if (!client) throw new errors.InvalidClient('client not found');
    const writes = String(scope).split(' ').includes(SCOPES.write);
    const permissions = this.#audiencesOf(interaction).flatMap((audience) =>
      permissionsFor(this.registry.publicUrl, audience, writes),
    );
    return {
      clientId: client.clientId,
      clientName: client.clientName ?? 'A client with no name',
      permissions: [...new Set(permissions)],
      redirect: interaction.deviceCode || !redirect ? undefined : withoutLoopbackPort(redirect),
    };
  }

  async #visitProvider(purpose: Purpose, mayTryOffline = true): Promise<void> {
    const { registry, context } = this;
    const { page, attempt } = await loginOf(registry).provider.begin(mayTryOffline);
    const kept = [attempt, purpose, Date.now() + SIGN_IN_SECONDS * 1000];
    setCookie(
      context,
      attemptCookie(attempt.state),
      gatewayOf(registry).sealer.seal(['attempt', attempt.state], kept),
      SIGN_IN_SECONDS,
    );
    this.#redirect(page.href);
  }

  async #consent(interaction: Interaction, person: Caller): Promise<void> {
    if (person.roles.length > 0) await storeConsent(this.registry, person.id, await this.#requestIn(interaction));
    await this.#finish(interaction, person);
  }

  /** Each request gets a grant of its own, so that a spent refresh token ends that one sign-in and no other. */
  async #finish(interaction: Interaction, { id: accountId, name, roles }: Caller): Promise<void> {
    if (roles.length === 0)
      throw new RegistryError(
        'forbidden',
        `You are signed in as ${name}, and have no role here. Ask an admin of this registry for one`,
      );
    const request = await this.#requestIn(interaction);
    const grant = new this.provider.Grant({ accountId, clientId: request.clientId });
    grant.addOIDCScope('offline_access');
    for (const resource of resourcesOf(interaction)) grant.addResourceScope(resource, String(interaction.params.scope));
    await this.#resume(interaction, { login: { accountId }, consent: { grantId: await grant.save() } });
  }

  async #resume(interaction: Interaction, result: Interaction['result']): Promise<void> {
    interaction.result = result;
    await interaction.persist();
    this.#redirect(interaction.returnTo);
  }

  #redirect(url: string): void {
    this.context.status = 303;
    this.context.redirect(url);
  }
}
