// Streamable HTTP for clients of both eras.
import { RPC_CODES } from '../../connector/failure.js';
import { subjectOf } from '../../connector/headers.js';
import {
  hasFields,
  type Id,
  isMessage,
  isRequest,
  isResponse,
  type Message,
  MODERN_VERSION,
  type Result,
} from '../../connector/messages.js';
import { Stopper } from '../../connector/stopper.js';
import { expectedIn, RegistryError, rootOf } from '../../domain/errors.js';
import { type Approval, approvalFor } from '../../registry/gateway/approval.js';
import { CallError, isExpected, Refusal } from '../errors.js';
import { type Face, faultResponse, greet, isGreeting, resultResponse } from '../protocol/decode.js';
import { takeAnswer } from '../protocol/legacy.js';
import { type Exchange, isModern } from '../protocol/request.js';
import { recover, route } from '../router.js';
import { listen } from '../subscription.js';
import { ignore } from '../waiting.js';
import { deskFor, exchangeOf, linksOf } from './endpoint.js';
import type { Hub } from './gateway.js';
import type { Visit } from './http-request.js';
import { modernStatusOf } from './request.js';
import { faceOf } from './server-info.js';
import { Sessions } from './sessions.js';
import { asStream, attend, streamSession } from './streams.js';

const LONGEST_BATCH = 20;
const LONGEST_NEWS = 2000;
const SESSION_NEWS = /^(?:logging\/setLevel|resources\/(?:un)?subscribe)$/;
const CLIENT_NOTICES = /^notifications\/(?:cancelled|roots\/list_changed)$/;

const invalidRequest = (message: string): CallError => new CallError({ code: RPC_CODES.invalidRequest, message });

async function resultOf(
  hub: Hub,
  visit: Visit,
  id: Id,
  exchange: Exchange,
  identity: Face['identity'],
): Promise<Result> {
  const { method, params, client } = exchange;
  const { caller, endpoint } = visit;
  if (method === 'initialize' && !isModern(client)) visit.session = Sessions.begin(client);
  const isOfServer = /^(?:tools\/call|prompts\/get)$/.test(method) && subjectOf(method, params)?.includes('__');
  const links = await linksOf(hub, visit, client, isOfServer ? subjectOf(method, params) : undefined);
  // These reach servers too, and so count towards the rates.
  if (isGreeting(exchange) || method.endsWith('/list')) {
    await hub.throttles.caller.count(caller.id);
    if (endpoint.server !== undefined) await hub.throttles.server.count(endpoint.server);
  }
  const only = endpoint.server === undefined ? undefined : links[0];
  if (only) Object.assign(identity, { name: only.serverId, version: (only.approval as Approval).version });
  if (isGreeting(exchange)) {
    const face = await faceOf(visit, links);
    const server = only && hub.links.share(only);
    if (visit.session && !isModern(client))
      visit.setSessionId(hub.sessions.seal(caller.id, endpoint.path, { ...visit.session, server }));
    return greet(exchange, { ...face, identity });
  }
  // News of the task may still be on its way from the replica that began it.
  if (typeof params.taskId === 'string' && !hub.tasks.has(JSON.stringify([caller.id, params.taskId])))
    await hub.post.collect();
  const desk = deskFor(hub, visit, client, links);
  if (method === 'subscriptions/listen' && isModern(client))
    return asStream(hub, visit, () =>
      listen(id, desk, exchange, (audience) => attend(hub, visit, exchange, audience, links)),
    );
  try {
    const result = await route(desk, exchange);
    if (visit.session && SESSION_NEWS.test(method) && JSON.stringify(params).length <= LONGEST_NEWS)
      await hub.spread(caller.id, { id: visit.session.id, method, params: { level: params.level, uri: params.uri } });
    return result;
  } catch (error) {
    if (expectedIn(error)) throw expectedIn(error);
    if (!isExpected(error)) hub.registry.logger.error({ err: rootOf(error) }, 'A request to the gateway failed');
    return recover(error, exchange, desk.isTransparent);
  }
}

/** The response, and the status that it has if it is the only one. */
async function respond(hub: Hub, visit: Visit, message: Message & { id: Id }): Promise<[Message, number]> {
  const [{ id }, running] = [message, new Stopper()];
  let exchange: Exchange;
  try {
    exchange = exchangeOf(hub, visit, message, running.signal);
  } catch (error) {
    return [faultResponse(id, error), 400];
  }
  visit.running.set(id, running);
  // In the legacy protocol a lost connection is no cancellation.
  if (isModern(exchange.client)) visit.onClose(() => visit.running.get(id)?.abort());
  const identity = { name: 'lookout-gateway', version: hub.version };
  try {
    return [resultResponse(id, exchange, await resultOf(hub, visit, id, exchange, identity), identity), 200];
  } catch (error) {
    const refusal = expectedIn(error);
    if (refusal && !visit.reply.isStreaming) throw refusal;
    const response = faultResponse(id, refusal ? new Refusal(refusal.message) : error);
    return [response, isModern(exchange.client) ? modernStatusOf(response) : 200];
  } finally {
    visit.running.delete(id);
  }
}

async function takeNotice(hub: Hub, visit: Visit, message: Message): Promise<void> {
  const [{ caller, session }, { method = '', params }] = [visit, message];
  if (visit.endpoint.server !== undefined) await approvalFor(hub.registry, caller, visit.endpoint.server);
  if (isResponse(message)) await takeAnswer(message, hub.post.mailOf(caller.id));
  else if (session && CLIENT_NOTICES.test(method))
    await hub.spread(caller.id, { id: session.id, method, params: { requestId: params?.requestId } });
}

async function post(hub: Hub, visit: Visit, body: unknown): Promise<void> {
  const { reply } = visit;
  const messages: unknown[] = Array.isArray(body) ? body : [body];
  const isSound = (message: unknown): message is Message =>
    isMessage(message) && (message.params?._meta == null || hasFields(message.params._meta));
  if (messages.length === 0 || messages.length > LONGEST_BATCH || !messages.every(isSound))
    return reply.end(
      faultResponse(null, invalidRequest(`Send a JSON-RPC message, or up to ${LONGEST_BATCH} in a list`)),
      400,
    );
  if (
    messages.length > 1 &&
    messages.some(({ method }) => method === 'initialize' || method === 'subscriptions/listen')
  )
    return reply.end(faultResponse(null, invalidRequest('That request cannot be part of a batch')), 400);
  if (messages.length > 1 && messages.some(isRequest)) reply.stream();
  const [first] = messages;
  if (first === body && isRequest(first as Message))
    return reply.end(...(await respond(hub, visit, first as Message & { id: Id })));
  const outcomes = await Promise.all(
    messages.map((message) => (isRequest(message) ? respond(hub, visit, message) : takeNotice(hub, visit, message))),
  );
  const answers = outcomes.flatMap((outcome) => outcome?.[0] ?? []);
  reply.end(answers.length === 0 ? undefined : answers);
}

async function endSession(
  hub: Hub,
  visit: Visit,
  { id, client, server }: NonNullable<Visit['session']>,
): Promise<void> {
  // The server's session may have been opened by another replica.
  if (server) await (await linksOf(hub, visit, client))[0]?.use(async () => {}).catch(ignore);
  await hub.spread(visit.caller.id, { id, method: 'ended' });
  visit.reply.end({}, 200);
}

export async function serve(hub: Hub, visit: Visit, method: string | undefined, body: unknown): Promise<void> {
  const { caller, endpoint, headers } = visit;
  const sealed = headers['mcp-session-id'];
  const isFresh =
    hasFields(body) && (body.method === 'initialize' || headers['mcp-protocol-version'] === MODERN_VERSION);
  if (typeof sealed === 'string' && !isFresh) visit.session = hub.sessions.open(caller.id, endpoint.path, sealed);
  hub.visits.add(visit);
  try {
    if (method === 'POST') return await post(hub, visit, body);
    if (method === 'GET' && visit.session) return await streamSession(hub, visit);
    if (method === 'DELETE' && visit.session) return await endSession(hub, visit, visit.session);
    throw new RegistryError('method_not_allowed', 'Outside a session this route takes POST');
  } finally {
    hub.visits.delete(visit);
  }
}
