// JSON-RPC messages as they travel. They are passed on as they came, so nothing here drops a field.
import { notMcp, type RpcFault, ServerFailure } from './failure.js';

export type Id = string | number;
export type Fields = Record<string, unknown>;
export type Params = Fields & { _meta?: Fields };
export type Result = Params;

export interface Message {
  jsonrpc?: '2.0';
  id?: Id | null;
  method?: string;
  params?: Params;
  result?: Result;
  error?: RpcFault;
}

/** From this revision on there is no handshake, and each request says who asks. */
export const MODERN_VERSION = '2026-07-28';
/** The revisions with `initialize`, newest first. */
export const LEGACY_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];

export const META = {
  version: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
};

/** Under this key of `_meta` a legacy message says which task it belongs to. */
export const RELATED_TASK = 'io.modelcontextprotocol/related-task';

export interface Sending {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

/** Where a channel puts what the server sends. */
export interface Inbox {
  /** `during` is the request on whose stream it came. */
  receive(message: Message, during?: Id): void;
  end(failure: ServerFailure): void;
}

/** One of MCP's transports. */
export interface Channel {
  /** Fails if it becomes certain that a request will get no answer. */
  send(message: Message, sending?: Sending): Promise<void>;
  close(): Promise<void>;
}

export const hasFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isRequest = (message: Message): message is Message & { id: Id; method: string } =>
  typeof message.method === 'string' && (typeof message.id === 'string' || typeof message.id === 'number');

export const isResponse = (message: Message): boolean => message.method === undefined;

export function isMessage(value: unknown): value is Message {
  if (!hasFields(value)) return false;
  const { method, params, result, error } = value;
  if (method !== undefined) return typeof method === 'string' && (params == null || hasFields(params));
  return hasFields(error) ? Number.isInteger(error.code) : hasFields(result);
}

/** Limits the values in a message, since a megabyte of `{},` takes over twenty megabytes of memory once parsed. */
const MOST_VALUES = 500_000;

/** Node cannot write out again what is nested some thousand levels deep. */
const MOST_LEVELS = 1000;
export const MOST_LIST_LEVELS = 64;

function requireModestText(text: string): void {
  if (text.length < 2 * MOST_LEVELS) return;
  let values = 0;
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === ',') values++;
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{') [values, depth] = [values + 1, depth + 1];
    if (depth > MOST_LEVELS)
      throw new ServerFailure(
        'too_large',
        `A message is over ${MOST_LEVELS} levels deep. A list may not be nested more than ${MOST_LIST_LEVELS}`,
      );
  }
  if (values > MOST_VALUES) throw new ServerFailure('too_large', `A message has more than ${MOST_VALUES} parts`);
}

/** The messages in a text, which may be a batch. None if it is something else. */
export function messagesIn(text: string): Message[] {
  if (!/^\s*[[{]/.test(text)) return [];
  requireModestText(text);
  try {
    const value = JSON.parse(text);
    return (Array.isArray(value) ? value : [value]).filter(isMessage);
  } catch {
    return [];
  }
}

export function requireFields(value: unknown): Fields {
  if (!hasFields(value)) throw notMcp();
  return value;
}

/** A copy with more in its `_meta`. A literal that begins with a spread and adds a field is slow in V8, so none does. */
export function withMeta<Value extends Params>(value: Value, added: Fields): Value {
  const copy = { _meta: added, ...value };
  copy._meta = value._meta ? { ...value._meta, ...added } : added;
  return copy;
}

export function withoutExtension({ extensions, ...capabilities }: Fields, id: string): Fields {
  const { [id]: _, ...others } = hasFields(extensions) ? extensions : {};
  return Object.keys(others).length > 0 ? { ...capabilities, extensions: others } : capabilities;
}
