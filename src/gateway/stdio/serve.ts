// The stdio MCP server that a person registers once, in place of one entry for each server.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { destination, pino, stdTimeFunctions } from 'pino';
import { RPC_CODES } from '../../connector/failure.js';
import { type Id, isRequest, isResponse, type Message, messagesIn } from '../../connector/messages.js';
import { INSTRUCTIONS } from '../capability-tools.js';
import { CallError, noSuchMethod } from '../errors.js';
import {
  ALL_CAPABILITIES,
  faultResponse,
  greet,
  isGreeting,
  legacyTermsOf,
  modernTermsOf,
  resultResponse,
} from '../protocol/decode.js';
import { askThrough, takeAnswer } from '../protocol/legacy.js';
import { LocalMail } from '../protocol/mailbox.js';
import { type Audience, type Exchange, isModern } from '../protocol/request.js';
import { ignore, waitFor } from '../waiting.js';
import type { Host } from './enabled-servers.js';
import { Session } from './endpoint.js';

/** A client that does not read loses notices from here on, and never an answer. */
const MOST_UNREAD_BYTES = 4 * 2 ** 20;
const GOODBYE_MS = 2000;

const write = (message: Message): void => void process.stdout.write(`${JSON.stringify(message)}\n`);

const notify: Audience['notify'] = (method, params) => {
  if (process.stdout.writableLength < MOST_UNREAD_BYTES || !params) write({ jsonrpc: '2.0', method, params });
};

/** Runs until the client closes standard input, or a signal asks it to stop. */
export async function runGateway({ version, ...host }: Omit<Host, 'logger'> & { version: string }): Promise<void> {
  const logger = pino({ base: undefined, timestamp: stdTimeFunctions.isoTime }, destination({ dest: 2, sync: true }));
  const identity = { name: 'lookout-gateway', version };
  const [mail, running] = [new LocalMail(), new Map<unknown, AbortController>()];
  const ask = askThrough(write, mail);
  let legacyTerms = legacyTermsOf({});
  let session: Session | undefined;

  async function respond(id: Id, { method = '', params: given }: Message, signal: AbortSignal): Promise<Message> {
    const params = given ?? {};
    if (method === 'initialize') legacyTerms = legacyTermsOf(params);
    const { logLevel, ...client } = { logLevel: undefined, ...(modernTermsOf(params) ?? legacyTerms) };
    const legacy = isModern(client) ? undefined : { notify, ask };
    const exchange: Exchange = { method, params, client, logLevel, signal, notify, ask: legacy?.ask };
    // A client may start the gateway only to ask which era it speaks, and no server is started for that.
    if (method !== 'server/discover') session ??= new Session({ ...host, logger }, client, legacy);
    if (!isGreeting(exchange) && !session) throw noSuchMethod();
    const face = { identity, capabilities: ALL_CAPABILITIES, instructions: INSTRUCTIONS };
    const result = isGreeting(exchange) ? greet(exchange, face) : await (session as Session).answer(id, exchange);
    return resultResponse(id, exchange, result, identity);
  }

  async function take(message: Message): Promise<void> {
    if (isResponse(message)) return takeAnswer(message, mail);
    if (message.method === 'notifications/cancelled') running.get(message.params?.requestId)?.abort();
    if (message.method === 'notifications/roots/list_changed') session?.tellRootsChanged();
    if (!isRequest(message)) return;
    const [{ id }, stop] = [message, new AbortController()];
    running.set(id, stop);
    const response = await respond(id, message, stop.signal).catch((error) => faultResponse(id, error));
    running.delete(id);
    if (!stop.signal.aborted) write(response);
  }

  const lines = createInterface({ input: process.stdin }).on('line', (line) => {
    try {
      const messages = messagesIn(line);
      if (messages.length === 0 && line.trim())
        throw new CallError({ code: RPC_CODES.parseError, message: 'The line is no JSON-RPC message' });
      for (const message of messages) void take(message);
    } catch (error) {
      write(faultResponse(null, error));
    }
  });
  const signals = ['SIGTERM', 'SIGINT', 'SIGHUP'].map((name) => once(process, name));
  await Promise.race([once(lines, 'close'), once(process.stdout, 'error'), ...signals]);
  if (session) await waitFor(session.close(), GOODBYE_MS, ignore);
}
