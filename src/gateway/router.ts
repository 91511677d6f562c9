// From a client's request to the server that it is for, and from a failure to the form that its client can use.
import { randomUUID } from 'node:crypto';
import { RPC_CODES } from '../connector/failure.js';
import { LISTS } from '../connector/lists.js';
import { hasFields, type Result } from '../connector/messages.js';
import {
  complete,
  linkWith,
  NoSuchOffer,
  pass,
  requireConnected,
  textIn,
  useOffer,
  useResource,
} from './call/resolve.js';
import { answerAboutTasks, noteTask } from './call/steps/track-tasks.js';
import { answerOf, describeTools } from './capability-tools.js';
import type { Desk } from './endpoint.js';
import { CallError, explain, invalidParams, NotConnected, noSuchMethod } from './errors.js';
import { listOf, placeholderName } from './lists.js';
import { parkedCallOf, resumeParked, withParking } from './protocol/continuation.js';
import { type Exchange, isModern, LOG_LEVELS, opensLinks } from './protocol/request.js';
import { KINDS } from './upstream/upstream.js';
import { ignore, waitFor } from './waiting.js';

type Handler = (desk: Desk, exchange: Exchange) => Promise<Result>;

const AFTER_CONNECTING = 'lookout-connect';
/** The requests in answer to which a client can be asked for input. */
const MAY_ASK = /^(?:tools\/call|prompts\/get|resources\/read)$/;
const SET_LEVEL_MS = 1000;

const callTool: Handler = async (desk, exchange) => {
  const [name, input = {}] = [textIn(exchange.params, 'name'), exchange.params.arguments ?? undefined];
  if (!hasFields(input)) throw invalidParams('arguments: must be an object');
  const own = desk.ownTools.find(({ definition }) => definition.name === name);
  if (own) return own.call(input, exchange, desk);
  const link = await linkWith(desk, 'tools', name);
  if (name === placeholderName(link)) {
    await desk.guard(link, exchange, () => requireConnected(link, exchange.signal).then(() => ({})));
    if (!(await link.admitted('tools')).offers.has(name)) return answerOf(await describeTools(link));
  }
  const result = await useOffer(desk, link, exchange, 'tools', () => name);
  await noteTask(desk, link, name, result);
  return result;
};

const getPrompt: Handler = async (desk, exchange) => {
  const name = textIn(exchange.params, 'name');
  return useOffer(desk, await linkWith(desk, 'prompts', name), exchange, 'prompts', () => name);
};

const readResource: Handler = async (desk, exchange) =>
  useResource(desk, exchange, textIn(exchange.params, 'uri'), ({ link, uri }) =>
    pass(desk, link, exchange, { params: { ...exchange.params, uri }, subject: 'The resource' }),
  );

/** A legacy client holds its subscriptions itself, and a modern one by each `subscriptions/listen`. */
export const setSubscribed = (
  desk: Desk,
  exchange: Exchange,
  asked: string,
  isWanted: boolean,
  holder?: unknown,
): Promise<Result> =>
  useResource(desk, exchange, asked, async ({ link, uri }) => {
    await link.use(() => link.line[isWanted ? 'subscribe' : 'unsubscribe'](link.route, uri, holder));
    link.aliases[isWanted && uri !== asked ? 'set' : 'delete'](uri, asked);
    return {};
  });

const setLogLevel: Handler = async ({ links, isTransparent }, { params }) => {
  const level = textIn(params, 'level');
  if (!LOG_LEVELS.includes(level)) throw invalidParams(`level: must be one of ${LOG_LEVELS.join(', ')}`);
  // The session may have been opened by another replica.
  if (isTransparent) await links[0]?.use(async () => {}).catch(ignore);
  await waitFor<unknown>(Promise.all(links.map(({ line }) => line.setLogLevel(level))), SET_LEVEL_MS, ignore);
  return {};
};

const HANDLERS = new Map<string, Handler>([
  ...KINDS.map((kind): [string, Handler] => [LISTS[kind].method, (desk, exchange) => listOf(desk, kind, exchange)]),
  ['tools/call', callTool],
  ['prompts/get', getPrompt],
  ['resources/read', readResource],
  ['completion/complete', complete],
]);

const LEGACY_HANDLERS = new Map<string, Handler>([
  ...HANDLERS,
  ['ping', async () => ({})],
  ['logging/setLevel', setLogLevel],
  ['resources/subscribe', async (desk, asked) => setSubscribed(desk, asked, textIn(asked.params, 'uri'), true)],
  ['resources/unsubscribe', async (desk, asked) => setSubscribed(desk, asked, textIn(asked.params, 'uri'), false)],
  ...['get', 'result', 'list', 'cancel'].map((verb): [string, Handler] => [`tasks/${verb}`, answerAboutTasks]),
]);

export function route(desk: Desk, exchange: Exchange): Promise<Result> {
  const handler = (isModern(exchange.client) ? HANDLERS : LEGACY_HANDLERS).get(exchange.method);
  if (!handler) return Promise.reject(noSuchMethod());
  if (!isModern(exchange.client) || !MAY_ASK.test(exchange.method)) return handler(desk, exchange);
  const parked = parkedCallOf(exchange);
  if (parked) return resumeParked(parked, exchange, desk.mail);
  const { requestState, inputResponses: _, ...fresh } = exchange.params;
  const params = requestState === AFTER_CONNECTING ? fresh : exchange.params;
  if (Object.keys(exchange.client.capabilities).length === 0) return handler(desk, { ...exchange, params });
  return withParking(exchange, desk.mail, (askable) => handler(desk, { ...askable, params }));
}

function invitationTo(url: string, exchange: Exchange): Result {
  const params = { mode: 'url', url, message: 'Connect your account to use this server.' };
  if (isModern(exchange.client)) {
    const inputRequests = { connect: { method: 'elicitation/create', params } };
    return { resultType: 'input_required', inputRequests, requestState: AFTER_CONNECTING };
  }
  const data = { elicitations: [{ ...params, elicitationId: randomUUID() }] };
  throw new CallError({ code: RPC_CODES.urlElicitationRequired, message: `Connect your account at ${url}`, data });
}

/** A tool's failure is a result, so that a model can read it. Any other is thrown as a CallError. */
export function recover(error: unknown, exchange: Exchange, isTransparent = false): Result {
  const { method, params, client } = exchange;
  if (error instanceof CallError) throw error;
  const mayAsk = MAY_ASK.test(method) && params.requestState !== AFTER_CONNECTING;
  if (error instanceof NotConnected && error.page && mayAsk && opensLinks(client))
    return invitationTo(error.page, exchange);
  if (error instanceof NoSuchOffer && (isTransparent || method !== 'tools/call')) throw invalidParams(error.message);
  if (method === 'tools/call') return { content: [{ type: 'text', text: explain(error) }], isError: true };
  throw new CallError({ code: RPC_CODES.internalError, message: explain(error) });
}
