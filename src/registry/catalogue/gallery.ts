// The catalogue for an editor's gallery: the official reads, with each entry's ways in as its sources.
import { type Caller, requireRole } from '../../domain/access/caller.js';
import type { Disclosure, Tombstone } from '../../domain/access/disclosure.js';
import { encodeCursor, pageSize } from '../../domain/cursor.js';
import { notFound } from '../../domain/errors.js';
import { fromJson, toJson } from '../../domain/json-text.js';
import type { operations } from '../../generated/api.js';
import { gallerySourcesOf } from '../../launch/choices.js';
import type { Registry } from '../registry.js';
import { takeTurn } from '../workload.js';
import { type EntryPage, getVersion, listServers } from './browse.js';
import { requireCollection, requireInCollection } from './collections.js';
import { endpointOf, waysInto, withdrawalOf } from './ways-in.js';

type Query = NonNullable<operations['listGalleryServers']['parameters']['query']>;
type GalleryEntry = Disclosure | Tombstone;

/** Undefined where the gallery could install nothing. */
async function galleryEntryOf(registry: Registry, entry: GalleryEntry): Promise<GalleryEntry | undefined> {
  const server = fromJson(entry.server);
  const sources = gallerySourcesOf(await waysInto(registry, server));
  return sources && { ...entry, server: toJson({ ...server, ...sources }) };
}

/** VS Code's policy `ChatMCP=registry` runs only what came from the gallery, so the gateway's own endpoint is in it. */
function endpointEntry(
  registry: Registry,
  collectionId: string | undefined,
  wanted: { name?: string; search?: string; version?: string },
): GalleryEntry | undefined {
  if (!registry.gateway) return undefined;
  const { gateway, ...server } = endpointOf(registry, collectionId);
  const { name = server.name, search = '', version = 'latest' } = wanted;
  if (name !== server.name || !name.includes(search.toLowerCase()) || !['latest', server.version].includes(version))
    return undefined;
  return {
    status: 'active',
    server: toJson({ ...server, ...gallerySourcesOf({ ...server, gateway }) }),
    official: toJson({ status: 'active', isLatest: true }),
  };
}

export async function listGallery(
  registry: Registry,
  caller: Caller,
  { cursor, limit, search, version }: Query,
  collectionId?: string,
): Promise<EntryPage> {
  requireRole(caller, 'anonymous');
  if (collectionId !== undefined) await requireCollection(registry.database.db, collectionId);
  const first = cursor === undefined && endpointEntry(registry, collectionId, { search, version });
  const servers: GalleryEntry[] = first ? [first] : [];
  const size = pageSize(limit);
  let nextCursor: string | undefined = cursor ?? encodeCursor({ after: ['', ''], search, version });
  // A gallery takes an empty page for the end, so a page of entries that are all left out is passed over.
  while (nextCursor !== undefined && servers.length < size) {
    const query = { cursor: nextCursor, limit: size - servers.length, search, version };
    const page: EntryPage = await listServers(registry, caller, query, collectionId);
    const entries = await Promise.all(page.servers.map((entry) => galleryEntryOf(registry, entry)));
    servers.push(...entries.filter((entry) => entry !== undefined));
    nextCursor = page.metadata.nextCursor;
    if (entries.some((entry) => entry !== undefined)) break;
    await takeTurn();
  }
  return { servers, metadata: { count: servers.length, nextCursor } };
}

export async function getGalleryVersion(
  registry: Registry,
  caller: Caller,
  { serverName: name, version, collectionId }: { serverName: string; version: string; collectionId?: string },
): Promise<GalleryEntry> {
  requireRole(caller, 'anonymous');
  const endpoint = endpointEntry(registry, collectionId, { name, version });
  if (collectionId !== undefined) {
    if (endpoint) await requireCollection(registry.database.db, collectionId);
    else await requireInCollection(registry, caller, collectionId, name);
  }
  if (endpoint) return endpoint;
  const stored = await getVersion(registry, caller, name, version);
  const entry = withdrawalOf(stored) ? undefined : await galleryEntryOf(registry, stored);
  if (!entry) throw notFound();
  return entry;
}
