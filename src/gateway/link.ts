// One enabled server: its connection, and those of its tools that the registry and the profile both admit.
import { type CallToolResult, isSpecType } from '@modelcontextprotocol/client';
import {
  approvedOnly,
  definitionOf,
  type LookoutClient,
  LookoutError,
  type Schemas,
  toolName,
  usableOffers,
  withoutWithheld,
} from '../client/index.js';
import { httpFirst } from '../launch/ways.js';
import { connectToServer, type ServerConnection } from './connection.js';
import { type Fetch, fetchWith, type Surroundings, withoutTokens } from './credentials.js';
import { exposes, type Profile, prefixOf, type Rule } from './profile.js';
import { NotConnected, Refusal } from './refusal.js';

type Tool = Schemas['Tool'];
type Remote = Schemas['DiscoveredRemote'];

export interface LinkSettings extends Surroundings {
  client: LookoutClient;
  limits: Profile['limits'];
  onToolsChanged(): void;
}

const SMALLEST_READ_LIMIT = 8 * 1024 * 1024;
const SICK: Schemas['HealthStatus'][] = ['unreachable', 'not_mcp'];

/** Healthy before sick. */
const preference = ({ health }: Remote): number => Number(SICK.includes(health.status));

function chooseRemote({ remotes }: Schemas['Discovery'], { credential }: Rule): Remote {
  const usable = remotes.filter(({ url }) => !url.includes('{') && URL.canParse(url));
  if (usable.length === 0) throw new Refusal('It has no remote with a fixed URL, and the gateway starts no package.');
  const [chosen] = httpFirst(usable)
    .filter(({ url }) => !credential || new URL(url).origin === credential.origin)
    .sort((a, b) => preference(a) - preference(b));
  if (chosen) return chosen;
  const origins = [...new Set(usable.map(({ url }) => new URL(url).origin))].join(' or ');
  throw new NotConnected(
    `Its credential is bound to ${credential?.origin}, but it is at ${origins}. If that is right, change the origin in the profile.`,
  );
}

function howToConnect({ url, authorisation }: Remote, { credential }: Rule): string {
  const { issuers = [], scopes = [] } = authorisation ?? {};
  const token = [
    'a token',
    issuers.length > 0 && `from ${issuers.join(' or ')}`,
    scopes.length > 0 && `with the scopes ${scopes.join(' ')}`,
  ]
    .filter(Boolean)
    .join(' ');
  return credential
    ? `It refused the profile's credential. It needs ${token}.`
    : `It needs ${token}. In the gateway's profile give it "credential: { origin: ${new URL(url).origin}, env: A_VARIABLE }", set that variable to the token, and restart the gateway.`;
}

export class Link {
  readonly prefix: string;
  /** By the name under which a client sees each. */
  tools = new Map<string, Tool>();
  /** How many live tools are malformed or not as approved. Their names stay here: a name can carry an attack too. */
  withheld = 0;
  /** Set while the server lacks its credential. */
  howToConnect: string | undefined;
  /** The version whose tools were last read. */
  capabilityVersion: string | undefined;

  readonly #fetch: Fetch;
  readonly #sentTokens = new Set<string>();
  #discovery: Schemas['Discovery'];
  #connection: { url: string; opened: Promise<ServerConnection> } | undefined;
  #lastRefresh: Promise<unknown> = Promise.resolve();
  #closed = false;
  /** As the server last listed them. */
  #live: Tool[] = [];
  /** The last answer about reworded tools, so that calls neither ask again nor fail while the registry is down. */
  #wording: { question: string; answer: Schemas['Offers'] } | undefined;

  constructor(
    discovery: Schemas['Discovery'],
    readonly rule: Rule,
    readonly settings: LinkSettings,
  ) {
    this.prefix = prefixOf(discovery.serverId, rule);
    this.#discovery = discovery;
    this.#fetch = rule.credential ? fetchWith(rule.credential, settings, this.#sentTokens) : fetch;
  }

  /** Applies new decisions to the tools last listed, without waiting for the server. */
  async adopt(discovery: Schemas['Discovery']): Promise<void> {
    this.#discovery = discovery;
    this.#wording = undefined;
    await this.#admit().catch(() => this.tools.clear());
    this.settings.onToolsChanged();
  }

  /** Reads the live tools again. Refreshes take turns, so that a slow one cannot bring back an old list. */
  refresh(): Promise<void> {
    const refreshed = this.#lastRefresh.then(() => this.#readTools()).finally(this.settings.onToolsChanged);
    this.#lastRefresh = refreshed.catch(() => {});
    return refreshed;
  }

  async call(tool: Tool, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    return (await this.#connected(chooseRemote(this.#discovery, this.rule))).call(tool, input, signal);
  }

  /** A server may repeat its credential, as in "the token … has expired". */
  blank<T>(value: T): T {
    return withoutTokens(value, this.#sentTokens);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#disconnect();
  }

  async #readTools(): Promise<void> {
    const discovery = this.#discovery;
    try {
      this.#live = (await this.#list(chooseRemote(discovery, this.rule))).filter(({ name }) =>
        exposes(this.rule, name),
      );
      await this.#admit();
      this.howToConnect = undefined;
      this.capabilityVersion = discovery.capabilityMemory.capabilityVersion;
    } catch (error) {
      // An outage of the server leaves its tools in place, unless what is approved has changed meanwhile.
      const isOutdated = this.capabilityVersion !== discovery.capabilityMemory.capabilityVersion;
      if (isOutdated || error instanceof NotConnected) [this.#live, this.tools] = [[], new Map()];
      if (error instanceof NotConnected) {
        this.howToConnect = error.message;
        this.capabilityVersion = discovery.capabilityMemory.capabilityVersion;
      }
      throw error;
    }
  }

  async #admit(): Promise<void> {
    const [discovery, live] = [this.#discovery, this.#live];
    // For one malformed tool a client refuses the whole list, with the gateway's own tools in it.
    const admitted = (await this.#trusted(discovery, live)).filter((tool) => isSpecType.Tool(tool));
    const names = await Promise.all(admitted.map(({ name }) => toolName(`${this.prefix}__${name}`)));
    if (discovery !== this.#discovery || live !== this.#live) return this.#admit();
    this.tools = new Map(admitted.map((tool, index) => [names[index] as string, tool]));
    this.withheld = live.length - admitted.length;
  }

  async #trusted(discovery: Schemas['Discovery'], live: Tool[]): Promise<Tool[]> {
    const source = chooseRemote(discovery, this.rule);
    if (this.rule.unpinned) return (await withoutWithheld(live, source)).map(definitionOf);
    const getApprovedWording: LookoutClient['getApprovedWording'] = async (serverId, request) => {
      const question = JSON.stringify([discovery.capabilityMemory.capabilityVersion, request]);
      if (this.#wording?.question === question) return this.#wording.answer;
      const answer = await this.settings.client.getApprovedWording(serverId, request);
      this.#wording = { question, answer };
      return answer;
    };
    return usableOffers({ getApprovedWording }, { serverId: discovery.serverId, source, live }).catch((error) => {
      if (error instanceof LookoutError) return approvedOnly(live, source.toolDigests);
      throw error;
    });
  }

  /** A connection that has been open may have lost its session, and listing is safe to repeat. */
  async #list(remote: Remote): Promise<Tool[]> {
    const wasOpen = this.#connection?.url === remote.url;
    try {
      return await (await this.#connected(remote)).listTools();
    } catch (error) {
      await this.#disconnect();
      if (!wasOpen || error instanceof Refusal) throw error;
      return this.#list(remote);
    }
  }

  async #connected(remote: Remote): Promise<ServerConnection> {
    if (this.#closed) throw new Refusal('The server has been switched off.');
    if (this.#connection?.url === remote.url) return this.#connection.opened;
    void this.#disconnect();
    const { timeoutSeconds, maxResultBytes } = this.settings.limits;
    const opened = connectToServer({
      remote,
      fetch: this.#fetch,
      timeoutMs: timeoutSeconds * 1000,
      maxBytes: Math.max(SMALLEST_READ_LIMIT, 2 * maxResultBytes),
      howToConnect: howToConnect(remote, this.rule),
      // A failure shows at the next call, which reads the tools again.
      onToolsChanged: () => void this.refresh().catch(() => {}),
    });
    this.#connection = { url: remote.url, opened };
    return opened;
  }

  async #disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.opened.then((opened) => opened.close()).catch(() => {});
  }
}
