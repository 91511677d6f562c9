import { credentialsFor, type SharedCredential } from '../../domain/access/server-credentials.js';
import type { PartialList } from '../../domain/observation/observe.js';
import type { Schemas } from '../../generated/api.js';
import { refusalOf } from '../allow-list.js';
import { type Guard, openGuard, type Reach } from '../guarded-fetch.js';
import { observe } from './observe.js';

export interface ProbeTarget {
  name: string;
  type: 'streamable-http' | 'sse';
  /** With its variables filled in. */
  url: string;
  /** Those that the entry fixes. */
  headers?: Record<string, string>;
  /** Lookout's word that this is its validator, where the operator has asked for that. */
  assertion?: SharedCredential;
}

export interface ProbeOptions extends Reach {
  timeoutMs: number;
  credentials: SharedCredential[];
}

/** Readers see `reason`, so it holds no host, address or URL, and no text from the server. */
export type ProbeResult = { partialList?: PartialList; unlisted?: Schemas['OfferKind'][] } & (
  | { health: 'ok' | 'auth_required'; observation: Schemas['Observation']; reason?: string; loginUnread?: boolean }
  | { health: 'unknown' | 'unreachable' | 'not_mcp' | 'not_probed'; reason: string; waitMs?: number }
);

const MAX_BYTES = 4 * 2 ** 20;

/** Looks at one remote without calling any of its tools. Every failure is a result. */
export async function probe(target: ProbeTarget, options: ProbeOptions): Promise<ProbeResult> {
  const refusal = refusalOf(options.allowList, target.url);
  if (refusal) return { health: 'not_probed', reason: refusal };
  let guard: Guard | undefined;
  try {
    guard = openGuard({ ...options, maxBytes: MAX_BYTES });
    // Of two that fit equally, the one that the operator gave the validator comes first.
    return await observe(guard, target, credentialsFor([options.credentials, target.assertion ?? []].flat(), target));
  } catch {
    return { health: 'unreachable', reason: 'The registry could not run the probe' };
  } finally {
    guard?.close();
  }
}
