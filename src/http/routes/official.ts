import { Readable } from 'node:stream';
import { type Disclosure, entryJson, type Tombstone } from '../../domain/access/disclosure.js';
import { RegistryError } from '../../domain/errors.js';
import {
  type EntryPage,
  getVersion,
  listServerBytes,
  listVersions,
  type VersionList,
} from '../../registry/catalogue/browse.js';
import { requireInCollection } from '../../registry/catalogue/collections.js';
import {
  edit,
  publish,
  setServerStatus,
  setVersionStatus,
  validateDocument,
} from '../../registry/catalogue/publish.js';
import { exchangeKey, exchangeToken } from '../../registry/identity/authenticate.js';
import { Download, type Handlers, Text } from '../operations.js';

export const entry = (disclosure: Disclosure | Tombstone): Text => new Text(entryJson(disclosure));

const [START, COMMA] = [Buffer.from('{"servers":['), Buffer.from(',')];

export function page({ servers, metadata }: EntryPage<Buffer | Disclosure>): Text {
  const pieces: Buffer[] = [START];
  for (const server of servers) {
    if (pieces.length > 1) pieces.push(COMMA);
    pieces.push(Buffer.isBuffer(server) ? server : Buffer.from(entryJson(server)));
  }
  return new Text(Buffer.concat([...pieces, Buffer.from(`],"metadata":${JSON.stringify(metadata)}}`)]));
}

/** `end` gives the member that follows the entries. A long list is sent as it is read. */
function versions({ first, rest }: VersionList, end: (count: number) => string): Text | Download {
  const start = `{"servers":[${first.map(entryJson).join()}`;
  if (!rest) return new Text(`${start}],${end(first.length)}}`);
  async function* pieces(head: Buffer, count: number): AsyncGenerator<Buffer> {
    yield head;
    for await (const part of rest ?? []) {
      count += part.length;
      yield Buffer.from(part.map((one) => `,${entryJson(one)}`).join(''));
    }
    yield Buffer.from(`],${end(count)}}`);
  }
  const content = Readable.from(pieces(Buffer.from(start), first.length), { objectMode: false });
  return new Download(content, undefined, 'application/json; charset=utf-8');
}

const countOnly = (count: number): string => `"metadata":{"count":${count}}`;

export const official = {
  listServers: async ({ registry, caller, query }) => page(await listServerBytes(registry, caller, query)),
  listVersions: async ({ registry, caller, path, query }) =>
    versions(await listVersions(registry, caller, path.serverName, query.include_deleted), countOnly),
  getVersion: async ({ registry, caller, path, query }) =>
    entry(await getVersion(registry, caller, path.serverName, path.version, query.include_deleted)),
  listCollectionServers: async ({ registry, caller, path, query }) =>
    page(await listServerBytes(registry, caller, query, path.collectionId)),
  async listCollectionVersions({ registry, caller, path, query }) {
    await requireInCollection(registry, caller, path.collectionId, path.serverName);
    return versions(await listVersions(registry, caller, path.serverName, query.include_deleted), countOnly);
  },
  async getCollectionVersion({ registry, caller, path, query }) {
    await requireInCollection(registry, caller, path.collectionId, path.serverName);
    return entry(await getVersion(registry, caller, path.serverName, path.version, query.include_deleted));
  },
  publish: async ({ registry, caller, body }) => entry(await publish(registry, caller, body)),
  editVersion: async ({ registry, caller, path, body }) =>
    entry(await edit(registry, caller, path.serverName, path.version, body)),
  deleteVersion: async ({ registry, caller, path }) =>
    entry(await setVersionStatus(registry, caller, path.serverName, path.version, { status: 'deleted' })),
  setVersionStatus: async ({ registry, caller, path, body }) =>
    entry(await setVersionStatus(registry, caller, path.serverName, path.version, body)),
  async setServerStatus({ registry, caller, path, body }) {
    const changed = await setServerStatus(registry, caller, path.serverName, body);
    return versions(changed, (count) => `"updatedCount":${count}`);
  },
  validateDocument: ({ registry, body }) =>
    body instanceof RegistryError
      ? { valid: false, issues: body.details.issues ?? [] }
      : validateDocument(registry, body),
  exchangeKey: ({ registry, body }) => exchangeKey(registry, body.github_token),
  exchangeGitHubToken: ({ registry, body }) => exchangeToken(registry, body.oidc_token),
  exchangeOidcToken: ({ registry, body }) => exchangeToken(registry, body.oidc_token),
} satisfies Partial<Handlers>;
