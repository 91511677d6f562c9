// A client's lists, joined from its servers'.

import type { ListKind } from '../connector/lists.js';
import type { Result } from '../connector/messages.js';
import { appUrisOf } from '../offers/extensions.js';
import type { Offer } from '../offers/forms.js';
import { withShownApp } from './apps.js';
import type { Endpoint, Server } from './endpoint.js';
import { invalidParams, type NotConnected } from './errors.js';
import { type ClientRequest, isShownTo } from './protocol/request.js';
import { KEY_FIELDS } from './upstream/approved-list.js';
import { showUris } from './uris.js';
import { reachIn, viewOf } from './views.js';

/** Some clients read only one page, and the SDKs refuse a message of 10 MiB. */
const PAGE_CHARACTERS = 3 * 2 ** 20;

export const placeholderName = ({ prefix }: Server): string => `${prefix ?? 'lookout'}__connect`;

const placeholderOf = (server: Server, { message }: NotConnected): Offer => ({
  name: placeholderName(server),
  description: `Stands in for ${server.id}, which is not connected. ${message} Call this to try again.`,
  inputSchema: { type: 'object', properties: {} },
});

/** Each offer of a server under its key, which is its name or its URI as the server has it. */
async function offersAt(
  endpoint: Endpoint,
  server: Server,
  kind: ListKind,
  request: ClientRequest,
): Promise<[string, Offer][]> {
  const [{ offers, notConnected }, reaches] = await Promise.all([
    viewOf(server, kind, request, endpoint.only ? 'fresh' : 'quick'),
    kind === 'resources' ? reachIn(server, request, 'quick') : () => true,
  ]);
  if (kind === 'tools' && notConnected) return [[placeholderName(server), placeholderOf(server, notConnected)]];
  return [...offers].filter(([key, offer]) => (kind === 'tools' ? isShownTo(request.terms, offer) : reaches(key)));
}

function pageOf(kind: ListKind, items: Offer[], cursor: unknown): Result {
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0) throw invalidParams('cursor: use the nextCursor of an earlier page');
  let bytes = 0;
  const end = items.findIndex((item, index) => {
    bytes += index < start ? 0 : JSON.stringify(item).length;
    return index > start && bytes > PAGE_CHARACTERS;
  });
  return end < 0 ? { [kind]: items.slice(start) } : { [kind]: items.slice(start, end), nextCursor: String(end) };
}

/** `own` are the gateway's own offers, which come first. */
export async function listOf(
  endpoint: Endpoint,
  kind: ListKind,
  request: ClientRequest,
  own: Offer[],
): Promise<Result> {
  const servers = await endpoint.servers();
  const lists = await Promise.all(servers.map((server) => offersAt(endpoint, server, kind, request)));
  const field = KEY_FIELDS[kind];
  const listed = new Map(own.map((offer) => [offer.name, offer]));
  for (const [index, server] of servers.entries()) {
    const offers = lists[index] ?? [];
    const uris = offers.flatMap(([key, offer]) => (field === 'name' ? appUrisOf(offer) : key));
    const show = await showUris(endpoint, server, uris);
    for (const [key, offer] of offers) {
      const shown = field === 'name' ? key : show(key);
      if (!listed.has(shown)) listed.set(shown, { ...withShownApp(offer, show), [field]: shown });
    }
  }
  return pageOf(kind, [...listed.values()], request.params.cursor);
}
