// Streamable HTTP in front of a backend. It speaks the revisions with `initialize`, as programs do, and the gateway
// serves newer clients from that.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { RPC_CODES, RpcFailure } from '../connector/failure.js';
import { type Id, isRequest, isResponse, type Message, messagesIn, type Result } from '../connector/messages.js';
import { readText } from '../connector/reading.js';
import { faultOf, isExpected, noSuchMethod } from '../gateway/errors.js';
import { Reply } from '../gateway/hosted/reply.js';
import { decode } from '../gateway/protocol/decode.js';
import { legacy, takeAnswer } from '../gateway/protocol/legacy.js';
import { LocalMailbox, type Mailbox } from '../gateway/protocol/mailbox.js';
import { ignore } from '../gateway/waiting.js';
import { assertionReader } from './assertions.js';
import { type Backend, type HostClient, HttpRefusal } from './backend.js';

export interface HostSettings {
  /** As the entry has it. */
  url: string;
  lookoutUrl: string;
  logger: Logger;
}

export interface Host {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

const MOST_REQUEST_BYTES = 32 * 2 ** 20;
const KEEP_ALIVE_MS = 20_000;
const ASSERTION_WAIT_MS = 5000;
const FOR_VALIDATOR = /^(?:initialize|ping|server\/discover|(?:tools|prompts|resources|resources\/templates)\/list)$/;

async function messageIn(request: IncomingMessage): Promise<Message> {
  try {
    const [message, other] = messagesIn(await readText(request, MOST_REQUEST_BYTES));
    if (message && !other) return message;
  } catch {
    throw new HttpRefusal(413, 'The request is too large');
  }
  throw new HttpRefusal(400, 'Send one JSON-RPC message');
}

export function createHost(backend: Backend, { url, lookoutUrl, logger }: HostSettings): Host {
  const readAssertion = assertionReader(lookoutUrl, url);
  const { pathname } = new URL(url);
  const answers = new LocalMailbox();
  const replies = new Set<Reply>();
  const keepingAlive = setInterval(() => {
    for (const reply of replies) reply.keepAlive();
  }, KEEP_ALIVE_MS).unref();

  let hasSeenAssertion = false;
  let explaining: NodeJS.Timeout | undefined;

  /** The validator first asks without a credential, so only a request that no assertion follows shows a fault. */
  function explainUnlessAsserted(): void {
    explaining ??= setTimeout(() => {
      if (hasSeenAssertion) return;
      logger.warn(
        `A request came with no assertion. Lookout needs an item in gateway.credentials for ${url}, with identity: true`,
      );
    }, ASSERTION_WAIT_MS).unref();
  }

  const mailboxOf = ({ caller }: HostClient): Mailbox => ({
    post: (box, message) => answers.post(`${box} ${caller.id}`, message),
    take: (box, signal) => answers.take(`${box} ${caller.id}`, signal),
  });

  async function resultOf(from: HostClient, message: Message, reply: Reply): Promise<Result> {
    const { method, params, codec, terms } = decode(message, { questions: [], headers: from.headers });
    if (codec !== legacy) throw noSuchMethod();
    if (method === 'ping') return {};
    if (method === legacy.greeting) {
      const info = await backend.greet(from);
      // Nothing is stored for it, so it outlasts a restart.
      if (backend.listen && !reply.isStreaming) reply.setSessionId(randomUUID());
      return legacy.greet(terms, info);
    }
    // The gateway closes a request that it cancels.
    const signal = reply.closed();
    return backend.answer({ ...from, method, params, signal, client: legacy.channel(reply.write, mailboxOf(from)) });
  }

  async function respond(from: HostClient, message: Message & { id: Id; method: string }, reply: Reply): Promise<void> {
    const { id, method } = message;
    if (from.caller.isValidator && !FOR_VALIDATOR.test(method))
      throw new HttpRefusal(403, 'This assertion is for discovery only');
    try {
      reply.respond({ jsonrpc: '2.0', id, result: await resultOf(from, message, reply) });
    } catch (error) {
      if (!isExpected(error)) logger.error({ err: error, method }, 'A request failed');
      reply.respond({ jsonrpc: '2.0', id, error: error instanceof RpcFailure ? error.fault : faultOf(error) });
    }
  }

  async function serve(request: IncomingMessage, reply: Reply): Promise<void> {
    const { method, headers } = request;
    if (request.url?.split('?', 1)[0] !== pathname) throw new HttpRefusal(404, `The server is at ${pathname}`);
    const caller = await readAssertion(headers.authorization);
    hasSeenAssertion = true;
    const from = { caller, headers, sessionId: String(headers['mcp-session-id'] ?? '').slice(0, 100) };
    backend.admit?.(from);
    if (method === 'POST') {
      const message = await messageIn(request);
      if (isRequest(message)) await respond(from, message, reply);
      else if (isResponse(message)) await takeAnswer(message, mailboxOf(from));
    } else if (method === 'GET' && backend.listen && !caller.isValidator) {
      backend.listen(from, legacy.channel(reply.write, mailboxOf(from), reply.closed), reply.closed());
      reply.stream();
      await new Promise<void>((resolve) => reply.onClose(resolve));
    } else if (method === 'DELETE' && backend.endSession) backend.endSession(from);
    else throw new HttpRefusal(405, 'Send a POST');
    reply.end();
  }

  return {
    async handle(request, response) {
      if (request.url === '/healthz') return void response.end('ok\n');
      if (request.url === '/ready') return void response.writeHead(backend.trouble ? 503 : 200).end();
      const reply = new Reply(response, () => ignore);
      replies.add(reply);
      try {
        await serve(request, reply);
      } catch (error) {
        if (!(error instanceof HttpRefusal)) logger.error({ err: error }, 'A request failed');
        const { status, message } = error instanceof HttpRefusal ? error : { status: 500, message: 'The host failed' };
        if (status === 401 && !request.headers.authorization) explainUnlessAsserted();
        if (status === 401 && !response.headersSent) response.setHeader('WWW-Authenticate', 'Bearer');
        reply.respond({ jsonrpc: '2.0', id: null, error: { code: RPC_CODES.invalidRequest, message } }, status);
        reply.end();
      } finally {
        replies.delete(reply);
      }
    },
    async close() {
      clearInterval(keepingAlive);
      clearTimeout(explaining);
      await backend.close?.();
    },
  };
}
