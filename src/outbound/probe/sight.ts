// Reads all that a connected server offers, and calls none of it.
import type { Client, Implementation, RequestOptions } from '@modelcontextprotocol/client';
import type { Schemas } from '../../generated/api.js';
import { checkNesting, readOtherList, readTools } from './lists.js';

const OTHER_LIST_MS = 5000;
const FEATURES = { prompts: 'prompts', resourceTemplates: 'resources' } as const;

/** Filled as the reading goes, so that a failure leaves what came before it. */
export interface Sight {
  seen: Schemas['Observation'];
  /** What the server calls itself. It is no part of an observation. */
  identity?: Implementation;
  /** The tools as they came. */
  sent: unknown[];
  /** The announced lists that it failed to give. */
  unlisted: Schemas['OfferKind'][];
}

export async function readAll(client: Client, sight: Sight, options: RequestOptions): Promise<void> {
  const capabilities = client.getServerCapabilities() ?? {};
  checkNesting(capabilities);
  const versions = client.getDiscoverResult()?.supportedVersions ?? [client.getNegotiatedProtocolVersion() ?? ''];
  const instructions = client.getInstructions();
  sight.identity = client.getServerVersion();
  sight.seen = {
    supportedVersions: [...new Set(versions)].sort().reverse(),
    capabilities,
    ...(instructions && { instructions }),
  };
  const tools = await readTools(client, options, sight.sent);
  sight.seen = { ...sight.seen, tools };
  for (const kind of ['prompts', 'resourceTemplates'] as const) {
    if (!capabilities[FEATURES[kind]]) continue;
    const offers = await readOtherList(client, kind, { timeout: OTHER_LIST_MS });
    if (offers) sight.seen = { ...sight.seen, [kind]: offers };
    else sight.unlisted.push(kind);
  }
}
