import type { PartialList } from '../../domain/observation/observe.js';
import type { Schemas } from '../../generated/api.js';
import { refusalOf } from '../allow-list.js';
import { type Guard, openGuard, type Reach } from '../guarded-fetch.js';
import { credentialFor, type ProbeCredential } from './credentials.js';
import { observe } from './observe.js';

export type { ProbeCredential };

export interface ProbeTarget {
  name: string;
  type: 'streamable-http' | 'sse';
  url: string;
}

export interface ProbeOptions extends Reach {
  timeoutMs: number;
  credentials: ProbeCredential[];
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
    return await observe(guard, target, credentialFor(options.credentials, target));
  } catch {
    return { health: 'unreachable', reason: 'The registry could not run the probe' };
  } finally {
    guard?.close();
  }
}
