// Passes one request on to a server, and all that belongs to it back, between clients and servers of either era.
import { randomUUID } from 'node:crypto';
import type { Connection, Requesting } from '../../connector/connection.js';
import { RpcFailure, ServerFailure } from '../../connector/failure.js';
import { type Fields, hasFields, META, type Params, type Result } from '../../connector/messages.js';
import { Stopper } from '../../connector/stopper.js';
import { CallError, Mishap, Refusal } from '../errors.js';
import { type Exchange, isModern, LOG_LEVELS, narrowed, takesQuestion } from '../protocol/request.js';
import { type Call, type Link, notOffered } from '../upstream/upstream.js';

export interface Passing extends Pick<Call, 'uses'>, Pick<Requesting, 'inputSchema' | 'spentMs'> {
  /** The request's parameters, with names and URIs as the server knows them. */
  params: Params;
  /** What error messages call the tool, prompt or resource. */
  subject: string;
}

const MOST_ROUNDS = 20;
/** These apply to one hop only (client to gateway, or gateway to server), so they are made anew for the next. */
const HOP_META = new Set([...Object.values(META), 'progressToken']);

function withoutHopMeta(params: Params): Params {
  if (params._meta === undefined) return params;
  const { _meta, ...fields } = params;
  const kept = Object.entries(hasFields(_meta) ? _meta : {}).filter(([key]) => !HOP_META.has(key));
  return kept.length > 0 ? { ...fields, _meta: Object.fromEntries(kept) } : fields;
}

const questionsIn = ({ resultType, inputRequests }: Result): [string, Fields][] | undefined =>
  resultType === 'input_required' ? Object.entries((inputRequests ?? {}) as Record<string, Fields>) : undefined;

/** A modern server returns its questions and wants the request again. A legacy client expects to be asked. */
async function askOnBehalf(send: (more?: Params) => Promise<Result>, { ask, stop }: Call): Promise<Result> {
  let result = await send();
  for (let round = 0, questions = questionsIn(result); questions; questions = questionsIn(result)) {
    if (++round > MOST_ROUNDS) throw new Mishap(`The server asked for input more than ${MOST_ROUNDS} times.`);
    const inputResponses: Fields = {};
    for (const [key, { method, params = {} }] of questions) {
      const id = (params as Params).mode === 'url' && { elicitationId: randomUUID() };
      inputResponses[key] = await ask(String(method), { ...id, ...(params as Params) }, stop.signal);
    }
    result = await send({ ...(questions.length > 0 && { inputResponses }), requestState: result.requestState });
  }
  return result;
}

function requireWithinLimit({ settings: { limits } }: Link, answer: object, subject: string): void {
  const bytes = Buffer.byteLength(JSON.stringify(answer));
  if (bytes > limits.maxResultBytes)
    throw new Mishap(
      `${subject} ran, but its result of ${bytes} bytes is over the limit of ${limits.maxResultBytes}. Ask for less.`,
    );
}

function forClient(link: Link, exchange: Exchange, sent: Result, subject: string): Result {
  const { ttlMs: _, cacheScope: __, ...result } = withoutHopMeta(sent);
  requireWithinLimit(link, result, subject);
  if (isModern(exchange.client)) return link.blank(result);
  const { resultType: ___, structuredContent, ...legacy } = result;
  return link.blank(hasFields(structuredContent) ? { ...legacy, structuredContent } : legacy);
}

export async function relay(link: Link, exchange: Exchange, passing: Passing): Promise<Result> {
  const { method, signal, logLevel } = exchange;
  const { subject, uses, inputSchema, spentMs } = passing;
  const client = narrowed(exchange.client, link.settings.allow);
  const { timeoutSeconds, longestCallSeconds } = link.settings.limits;
  const [params, progressToken] = [withoutHopMeta(passing.params), exchange.params._meta?.progressToken];
  const call: Call = {
    uses,
    stop: new Stopper(),
    async ask(question, asked, until) {
      if (!exchange.ask || !takesQuestion(client, question)) throw notOffered();
      return exchange.ask(question, link.blank(withoutHopMeta(asked)), until);
    },
    log(entry) {
      // A modern client gets only the messages that it asked for.
      const least = logLevel ?? (isModern(client) ? undefined : 'debug');
      if (least && LOG_LEVELS.indexOf(String(entry.level)) >= LOG_LEVELS.indexOf(least))
        exchange.notify('notifications/message', link.blank(entry));
    },
  };
  function onNotice(notice: string, told: Params): void {
    if (notice === 'notifications/message') call.log(told);
    else if (notice !== 'notifications/progress') link.hear(notice, told);
    else if (progressToken !== undefined) exchange.notify(notice, link.blank({ ...told, progressToken }));
  }
  async function run(connection: Connection): Promise<Result> {
    if (logLevel) await link.line.setLogLevel(logLevel);
    const send = (more?: Params): Promise<Result> =>
      connection.request(
        method,
        { ...params, ...more },
        {
          timeoutMs: timeoutSeconds * 1000,
          longestMs: Math.max(timeoutSeconds, longestCallSeconds) * 1000,
          spentMs: more ? 0 : spentMs,
          signal: call.stop.signal,
          capabilities: client.capabilities,
          logLevel: isModern(client) ? logLevel : (link.line.logLevel ?? 'debug'),
          inputSchema,
          headers: exchange.trace,
          onNotice,
          onRequest: call.ask,
        },
      );
    if (!isModern(client)) return askOnBehalf(send, call);
    const result = await send();
    if (questionsIn(result)?.some(([, question]) => !takesQuestion(client, question?.method)))
      throw new Mishap('The server asked for input that this client is not set up to give.');
    return result;
  }

  signal.throwIfAborted();
  const onAbort = (): void => call.stop.abort(signal.reason);
  signal.addEventListener('abort', onAbort);
  link.calls.add(call);
  try {
    if (uses && !(await link.admitted(uses[0])).offers.has(uses[1])) throw new Refusal('Its approval has just ended.');
    return forClient(link, exchange, await link.use(run), subject);
  } catch (error) {
    if (error instanceof RpcFailure) {
      requireWithinLimit(link, error.fault, subject);
      throw new CallError(link.blank(error.fault));
    }
    if (!(error instanceof ServerFailure && error.kind === 'timeout')) throw error;
    throw new Mishap(`${subject} did not answer ${/within .*/.exec(error.message) ?? 'in time'}. It may still finish.`);
  } finally {
    link.calls.delete(call);
    signal.removeEventListener('abort', onAbort);
  }
}
