// Which server a URI leads to, where a client has several. The first server to show a URI under some start keeps that
// start, and other servers' URIs under it appear as lookout://PREFIX/URI. So a URI never comes to lead elsewhere.
import { hash } from 'node:crypto';
import { plainUri } from '../offers/uri-templates.js';
import type { Endpoint, Server, UriOwners } from './endpoint.js';
import { closestOf } from './upstream/reach.js';
import { type Viewer, viewOf } from './views.js';

export interface Owned {
  server: Server;
  /** As the server knows it. */
  uri: string;
}

/** A host shows an app only from a `ui://` URI, so such a one keeps its scheme. */
const QUALIFIED = /^(?:lookout:\/|(ui:\/\/)lookout)\/([^/]+)\/(.*)$/s;
/** The scheme, the authority and the first folder, as far as a URI has them before any variable. */
const START = /^[a-z][\w+.-]{0,63}:(?:\/\/[^/{?#]{0,200}(?:\/(?:[^/{?#]{0,200}\/)?)?)?/i;
/** A server with more starts than this gets their whole scheme, if that is free. */
const MOST_STARTS_A_SERVER = 20;
const MOST_STARTS = 2000;

const ownerIn = (owners: UriOwners, uri: string): string | undefined =>
  owners.find(([start]) => uri.startsWith(start))?.[1];

function newStarts(owners: UriOwners, serverId: string, uris: string[]): UriOwners {
  const all = [...owners];
  let own = all.filter(([, owner]) => owner === serverId).length;
  for (const uri of uris) {
    const narrow = START.exec(uri)?.[0];
    if (!narrow || /^lookout:/i.test(narrow) || all.length >= MOST_STARTS || ownerIn(all, uri)) continue;
    const start = own < MOST_STARTS_A_SERVER ? narrow : narrow.slice(0, narrow.indexOf(':') + 1);
    if (all.some(([other, owner]) => owner !== serverId && other.startsWith(start))) continue;
    all.push([start, serverId]);
    own++;
  }
  return all.slice(owners.length);
}

/** How the client sees these URIs, or URI templates, of a server. It never fails, since a qualified URI is always right. */
export async function showUris(
  { uris: store }: Endpoint,
  server: Server,
  uris: string[],
): Promise<(uri: string) => string> {
  if (server.prefix === undefined || uris.length === 0) return (uri) => uri;
  const add = (known: UriOwners): UriOwners => newStarts(known, server.id, uris);
  const owners = await store
    .read()
    .then((known) => (add(known).length > 0 ? store.extend(add) : known))
    .catch((): UriOwners => []);
  return (uri) => {
    if (ownerIn(owners, uri) === server.id && !QUALIFIED.test(uri)) return uri;
    return uri.startsWith('ui://')
      ? `ui://lookout/${server.prefix}/${uri.slice('ui://'.length)}`
      : `lookout://${server.prefix}/${uri}`;
  };
}

/** Whether a tool's name without a prefix is this server's. Like a start, it stays with the first that it led to. */
export async function keepName({ uris: store }: Endpoint, server: Server, name: string): Promise<boolean> {
  const key = `tool ${hash('sha256', name, 'base64url')}`;
  const add = (known: UriOwners): UriOwners =>
    ownerIn(known, key) || known.length >= MOST_STARTS ? [] : [[key, server.id]];
  return (ownerIn(await store.read(), key) ?? ownerIn(await store.extend(add), key)) === server.id;
}

/** For a URI that the client was not given here: the server that lists it, or else the only one with resources. */
async function likeliestOwner(endpoint: Endpoint, uri: string, viewer: Viewer): Promise<Server | undefined> {
  const servers = await endpoint.servers();
  if (servers.length === 1) return servers[0];
  const fits = await Promise.all(
    servers.map(async (server) => {
      const [resources, templates] = await Promise.all([
        viewOf(server, 'resources', viewer, 'quick'),
        viewOf(server, 'resourceTemplates', viewer, 'quick'),
      ]);
      if (resources.offers.has(uri) || templates.offers.has(uri)) return Number.MAX_SAFE_INTEGER;
      const hasResources = resources.approval && server.upstream('list').connection?.announces('resources');
      return hasResources ? closestOf(templates.offers.values())(plainUri(uri)) : -2;
    }),
  );
  const best = Math.max(-1, ...fits);
  return best >= 0 || fits.indexOf(best) === fits.lastIndexOf(best) ? servers[fits.indexOf(best)] : undefined;
}

export async function ownerOf(endpoint: Endpoint, uri: string, viewer: Viewer): Promise<Owned | undefined> {
  if (endpoint.only) return { server: endpoint.only, uri };
  const [, scheme = '', prefix, own = ''] = QUALIFIED.exec(uri) ?? [];
  if (prefix) {
    const [server] = await endpoint.serversWithPrefix((given) => given === prefix);
    return server && { server, uri: scheme + own };
  }
  const serverId = ownerIn(await endpoint.uris.read(), uri) ?? ownerIn(await endpoint.uris.read(true), uri);
  const server = serverId ? await endpoint.server(serverId) : await likeliestOwner(endpoint, uri, viewer);
  return server && { server, uri };
}
