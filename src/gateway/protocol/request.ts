// The client's side of a gateway, whichever transport carries it.
import { type Fields, hasFields, MODERN_VERSION, type Params, type Result } from '../../connector/messages.js';

/** What a client says of itself, cut down to the capabilities that servers may use. */
export interface ClientTerms {
  version: string;
  capabilities: Fields;
}

export type Ask = (method: string, params: Params, signal: AbortSignal) => Promise<Result>;

/** A client, as far as it can be reached outside its requests. */
export interface Audience {
  notify(method: string, params?: Params): void;
  /** A modern client takes no requests. */
  ask?: Ask;
}

/** One request of a client, with the way back to it. */
export interface Exchange extends Audience {
  method: string;
  params: Params;
  client: ClientTerms;
  logLevel?: string;
  signal: AbortSignal;
  /** W3C trace context from the client's headers. */
  trace?: Record<string, string>;
}

/** What a server may ask of a client, by the capability that it takes. */
export const QUESTIONS = {
  elicitation: 'elicitation/create',
  sampling: 'sampling/createMessage',
  roots: 'roots/list',
} as const;

export type Question = keyof typeof QUESTIONS;

export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

export const isModern = ({ version }: ClientTerms): boolean => version === MODERN_VERSION;

/** The client's capabilities as a server is told them. */
export function narrowed({ version, capabilities }: ClientTerms, allowed: readonly Question[]): ClientTerms {
  if (Object.keys(capabilities).length === 0) return { version, capabilities };
  const kept = allowed.filter((name) => hasFields(capabilities[name])).map((name) => [name, capabilities[name]]);
  return { version, capabilities: Object.fromEntries(kept) };
}

export const takesQuestion = ({ capabilities }: ClientTerms, method: unknown): boolean =>
  Object.entries(QUESTIONS).some(([name, question]) => question === method && name in capabilities);

export const opensLinks = ({ capabilities: { elicitation } }: ClientTerms): boolean =>
  hasFields(elicitation) && hasFields(elicitation.url);
