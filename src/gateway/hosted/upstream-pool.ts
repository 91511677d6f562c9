// The links of all callers on this replica. None is ever shared by two callers.
import { rightsKeyOf } from '../../domain/access/access.js';
import type { Caller } from '../../domain/access/caller.js';
import { RegistryError } from '../../domain/errors.js';
import { type Approval, approvalFor, approvedWordingFor, isWithdrawal } from '../../registry/gateway/approval.js';
import { credentialOf } from '../../registry/gateway/grants.js';
import { gatewayOf } from '../../registry/gateway/parts.js';
import type { Registry } from '../../registry/registry.js';
import type { ClientTerms } from '../protocol/request.js';
import { Link, type LinkSettings } from '../upstream/upstream.js';
import { ignore, waitFor } from '../waiting.js';
import { Witness } from './list-reporter.js';
import { bindingOf, routeTo, type Traveller } from './route.js';
import type { ServerSession, Session } from './sessions.js';

/** Whom a link is for. */
export interface Visitor {
  caller: Caller;
  client: ClientTerms;
  session?: Session;
  /** Checks the caller's credential again. */
  identify(): Promise<unknown>;
}

interface Held extends Visitor, Traveller {
  key: string;
  link: Link;
  usedAt: number;
}

const IDLE_MS = 600_000;
const [MOST_LINKS, MOST_LINKS_A_CALLER] = [20_000, 4000];
/** How long a list with withheld tools waits for its report, which may get the declared ones approved. */
const SIGHT_MS = 2000;

export class Links {
  readonly #held = new Map<string, Held>();
  readonly #byLink = new WeakMap<Link, Held>();
  readonly #counts = new Map<string, number>();
  readonly #witness: Witness;

  constructor(private readonly registry: Registry) {
    this.#witness = new Witness(registry);
  }

  /** Asks the registry each time, and throws its refusal. */
  async linkFor(visitor: Visitor, name: string, prefix?: string): Promise<Link> {
    const { caller, client, session } = visitor;
    const approval = await approvalFor(this.registry, caller, name);
    const connectionId = (await credentialOf(this.registry, caller.id, name))?.id;
    const terms = session?.id ?? client.version + JSON.stringify(client.capabilities);
    const key = `${rightsKeyOf(caller)} ${name} ${prefix} ${terms} ${caller.id}`;
    const held = this.#held.get(key) ?? this.#open(key, visitor, approval, prefix, connectionId);
    [held.usedAt, held.identify] = [performance.now(), visitor.identify];
    await this.#update(held, approval, connectionId);
    return held.link;
  }

  /** Brings a link in step with the registry, or closes it and throws the registry's refusal. */
  async confirm(link: Link): Promise<void> {
    const held = this.#byLink.get(link) as Held;
    try {
      const approval = await approvalFor(this.registry, held.caller, link.serverId);
      await this.#update(held, approval, (await credentialOf(this.registry, held.caller.id, link.serverId))?.id);
    } catch (error) {
      if (isWithdrawal(error)) void this.#close(held);
      throw error;
    }
  }

  where(isMeant: (visitor: Visitor, name: string) => boolean): Link[] {
    return [...this.#held.values()].flatMap((held) => (isMeant(held, held.link.serverId) ? held.link : []));
  }

  /** From now on the link leaves its server's session open when it closes. */
  share(link: Link): ServerSession | undefined {
    const [held, { connection }] = [this.#byLink.get(link) as Held, link.line];
    if (!connection?.sessionId) return undefined;
    const { version, capabilities } = connection.greeting;
    const greeting = { version, capabilities, supportedVersions: [] };
    held.shared = {
      binding: bindingOf(link.route.source.url, held.connectionId),
      sessionId: connection.sessionId,
      greeting,
    };
    return held.shared;
  }

  async end(links: Link[], { endsSession = false } = {}): Promise<void> {
    await Promise.all(links.map((link) => this.#close(this.#byLink.get(link) as Held, endsSession)));
  }

  /** Ends the calls of callers whose credential is gone. One that waits for an answer has no open request to end it. */
  async endUnidentified(): Promise<void> {
    for (const held of [...this.#held.values()].filter(({ link }) => link.calls.size > 0))
      await held.identify().catch((error) => (isWithdrawal(error) ? void this.#close(held) : Promise.reject(error)));
  }

  closeIdle(): void {
    const now = performance.now();
    for (const held of this.#held.values()) {
      if (held.link.isBusy) held.usedAt = now;
      else if (now - held.usedAt > IDLE_MS) void this.#close(held);
    }
  }

  async #update(held: Held, approval: Approval, connectionId: string | undefined): Promise<void> {
    if (held.connectionId !== connectionId) {
      held.connectionId = connectionId;
      held.link.reconnect();
    }
    if (held.link.approval !== approval) await held.link.adopt(approval);
  }

  async #close(held: Held, endsSession = false): Promise<void> {
    const { key, caller, link, shared } = held;
    if (this.#held.get(key) !== held) return;
    this.#held.delete(key);
    const left = (this.#counts.get(caller.id) ?? 1) - 1;
    if (left > 0) this.#counts.set(caller.id, left);
    else this.#counts.delete(caller.id);
    await link
      .close({ keepsSession: !endsSession && !!shared && link.line.connection?.sessionId === shared.sessionId })
      .catch(ignore);
  }

  #makeRoom(userId: string): void {
    const isOwnFull = (this.#counts.get(userId) ?? 0) >= MOST_LINKS_A_CALLER;
    if (!isOwnFull && this.#held.size < MOST_LINKS) return;
    let oldest: Held | undefined;
    for (const held of this.#held.values())
      if (!held.link.isBusy && (!isOwnFull || held.caller.id === userId) && held.usedAt < (oldest?.usedAt ?? Infinity))
        oldest = held;
    if (!oldest)
      throw new RegistryError(isOwnFull ? 'rate_limited' : 'unavailable', 'Too many connections to servers are open', {
        retryAfterSeconds: 5,
      });
    void this.#close(oldest);
  }

  #open(key: string, visitor: Visitor, approval: Approval, prefix: string | undefined, connectionId?: string): Held {
    const [{ registry }, { caller, client, session }] = [this, visitor];
    const { limits, questions } = gatewayOf(registry);
    this.#makeRoom(caller.id);
    const link = new Link(approval, client, {
      prefix,
      limits,
      allow: questions,
      routeTo: (present) => routeTo(registry, held, present as Approval),
      getApprovedWording: (name, request) => approvedWordingFor(registry, caller, name, request),
      onListed: this.#onListed,
    });
    const held: Held = {
      key,
      caller,
      client,
      session,
      identify: visitor.identify,
      link,
      connectionId,
      secrets: new Set(),
      usedAt: 0,
      shared: session?.server,
    };
    this.#held.set(key, held);
    this.#byLink.set(link, held);
    this.#counts.set(caller.id, (this.#counts.get(caller.id) ?? 0) + 1);
    return held;
  }

  readonly #onListed: LinkSettings['onListed'] = async (link, kind, list) => {
    const { caller, connectionId } = this.#byLink.get(link) as Held;
    const user = { userId: caller.id, isPersonal: connectionId !== undefined };
    const recording = kind !== 'resources' && this.#witness.report(link, user, kind, list);
    if (recording && (await link.admitted(kind)).withheld.length > 0)
      await waitFor(recording.then(() => this.confirm(link)).catch(ignore), SIGHT_MS, ignore);
  };
}
