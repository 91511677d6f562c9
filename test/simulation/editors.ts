// The callers of one history. As editors do, they remember the names, links and tasks that they were given.
import type { Cluster, Replica } from './cluster.js';
import type { CallStep, Offer, Place } from './history.js';
import { ownerIn } from './servers.js';
import type { Answer, Call, Trace } from './trace.js';

export interface Addresses {
  keys: string[];
  names: string[];
  collection: string;
}

interface Params {
  name?: string;
  uri?: string;
  taskId?: string;
  arguments?: object;
  _meta?: object;
  [other: string]: unknown;
}

interface Request {
  id?: string;
  method: string;
  params?: Params;
  sessionId?: string;
}

const LEGACY = '2025-11-25';
const MODERN = '2026-07-28';
const CLIENT = { name: 'simulation', version: '1' };
const MODERN_META = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': CLIENT,
};
const LISTS = { tools: 'tools/list', prompts: 'prompts/list', resourceTemplates: 'resources/templates/list' };

function messageIn(text: string): object {
  const last = text.startsWith('{') ? text : [...text.matchAll(/^data: (.+)$/gm)].at(-1)?.[1];
  return JSON.parse(last ?? '{}');
}

export class Editors {
  readonly #sessions = new Map<string, string>();
  readonly #ended = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly addresses: Addresses,
    private readonly trace: Trace,
  ) {}

  async request(place: Place, method: string, params?: Params): Promise<Answer | undefined> {
    const replica = await this.cluster.at(place.replica);
    return this.#post(replica, place, { method, params, sessionId: await this.#sessionAt(replica, place) });
  }

  async list(place: Place): Promise<void> {
    const { caller, endpoint } = place;
    for (const [field, method] of Object.entries(LISTS))
      for (const { name, description, uriTemplate } of (await this.request(place, method))?.result?.[field] ?? []) {
        const server = ownerIn(description);
        const offer = name.split('__').at(-1);
        if (server !== undefined) this.trace.given.push({ caller, endpoint, server, offer, name: uriTemplate ?? name });
      }
  }

  /** Returns once the call is sent. Among several servers, it makes none if the caller was given no name for it. */
  async begin(step: CallStep): Promise<{ call: Call; ended: Promise<void> } | undefined> {
    const { offer, endpoint, indirect, pace } = step;
    if (!this.#nameOf(step)) await this.list(step);
    const name = this.#nameOf(step);
    if (!name) return;
    const isSlow = pace === 'slow';
    if (offer === 'brief') return this.#call(step, offer, 'prompts/get', { name }, isSlow);
    if (offer === 'begin') return this.#call(asLegacy(step), offer, 'tools/call', { name, task: {} }, isSlow);
    if (offer === 'hr') {
      const uri = indirect && endpoint === 'server' ? 'file:////hr/ann' : name.replace('{name}', 'ann');
      return this.#call(step, offer, 'resources/read', { uri }, isSlow);
    }
    if (offer !== 'look' || endpoint !== 'enabled' || !indirect)
      return this.#call(step, offer, 'tools/call', { name }, isSlow);
    const input = { serverId: this.addresses.names[step.server], tool: offer };
    return this.#call(step, offer, 'tools/call', { name: 'capability_execute', arguments: input }, isSlow);
  }

  async follow(place: Place): Promise<void> {
    for (const { answer } of this.trace.calls.filter((call) => isAt(place, call))) {
      const uri = answer?.result?.content?.[0]?.uri;
      const taskId = answer?.result?.task?.taskId;
      if (uri) await (await this.#call(place, 'hr', 'resources/read', { uri })).ended;
      if (taskId) await (await this.#call(asLegacy(place), 'begin', 'tasks/get', { taskId })).ended;
    }
  }

  async endSession(place: Place): Promise<void> {
    const replica = await this.cluster.at(place.replica);
    const sessionId = await this.#sessionAt(replica, place);
    if (!sessionId) return;
    const headers = { authorization: `Bearer ${this.addresses.keys[place.caller]}`, 'mcp-session-id': sessionId };
    const response = await fetch(replica.url + this.#pathOf(place), { method: 'DELETE', headers }).catch(() => {});
    await response?.body?.cancel();
    this.#ended.add(sessionId);
    // Even a failed request may have ended the session, but nothing is then promised about it.
    const at = response?.ok ? performance.now() : Infinity;
    this.trace.withdrawals.push({ kind: 'endSession', replica, at, covers: (call) => call.sessionId === sessionId });
  }

  #nameOf(step: CallStep): string | undefined {
    if (step.endpoint === 'server') return step.offer === 'hr' ? 'file:///hr/{name}' : step.offer;
    return this.trace.given.find((given) => isAt(step, given) && given.offer === step.offer)?.name;
  }

  #pathOf({ endpoint, server }: Place): string {
    const { names, collection } = this.addresses;
    if (endpoint === 'enabled') return '/gateway/mcp';
    return endpoint === 'server' ? `/gateway/servers/${names[server]}/mcp` : `/gateway/collections/${collection}/mcp`;
  }

  async #sessionAt(replica: Replica, place: Place): Promise<string | undefined> {
    if (place.client !== 'session') return;
    const key = `${place.caller} ${this.#pathOf(place)}`;
    if (!this.#sessions.has(key)) {
      const params = { protocolVersion: LEGACY, capabilities: {}, clientInfo: CLIENT };
      const answer = await this.#post(replica, place, { method: 'initialize', params });
      if (answer?.sessionId) this.#sessions.set(key, answer.sessionId);
    }
    const sessionId = this.#sessions.get(key);
    // An ended session is tried once more, and then replaced.
    if (sessionId && this.#ended.has(sessionId)) this.#sessions.delete(key);
    return sessionId;
  }

  async #call(place: Place, offer: Offer, method: string, given: Params, isSlow = false) {
    const replica = await this.cluster.at(place.replica);
    const sessionId = await this.#sessionAt(replica, place);
    const id = `call-${this.trace.calls.length}${isSlow ? '-slow' : ''}`;
    const params = { ...given, _meta: { 'com.example/call': id } };
    if (given.arguments) params.arguments = { ...given.arguments, arguments: { id } };
    const name = given.name ?? given.uri ?? given.taskId;
    const call: Call = { ...place, id, replica, method, offer, name, sessionId, sentAt: performance.now() };
    this.trace.calls.push(call);
    const ended = this.#post(replica, place, { id, method, params, sessionId }).then((answer) => {
      Object.assign(call, { answer, endedAt: performance.now() });
    });
    return { call, ended };
  }

  async #post(replica: Replica, place: Place, request: Request): Promise<Answer | undefined> {
    const { id = crypto.randomUUID(), method, sessionId } = request;
    const params = { ...request.params };
    const headers: Record<string, string> = {
      authorization: `Bearer ${this.addresses.keys[place.caller]}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': LEGACY,
      'x-request-id': id,
      ...(sessionId && { 'mcp-session-id': sessionId }),
    };
    if (place.client === 'modern') {
      const subject = params.name ?? params.uri;
      params._meta = { ...params._meta, ...MODERN_META };
      Object.assign(
        headers,
        { 'mcp-protocol-version': MODERN, 'mcp-method': method },
        subject && { 'mcp-name': subject },
      );
    }
    const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
    const response = await fetch(replica.url + this.#pathOf(place), { method: 'POST', headers, body }).catch(() => {});
    const text = await response?.text().catch(() => {});
    if (!response || text === undefined) return;
    const given = response.headers.get('mcp-session-id') ?? undefined;
    return { ...messageIn(text), status: response.status, sessionId: given, text };
  }
}

/** Only the older protocol has tasks and pings. */
export const asLegacy = (place: Place): Place => (place.client === 'modern' ? { ...place, client: undefined } : place);

const isAt = (place: Place, other: Omit<Place, 'replica'>): boolean =>
  place.caller === other.caller && place.endpoint === other.endpoint && place.server === other.server;
