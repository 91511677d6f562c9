// A catalogue of any size, made of copies of the public registry's snapshot under new names.
import type { LookoutClient, Schemas } from '../src/client/index.js';
import { readJsonLines } from '../test/support/shared-data.js';
import { pagePaths } from './load.js';
import { type Replica, readerOf } from './replica.js';

const BATCH = 200;

export const latest = (): Schemas['ServerJson'][] => [
  ...new Map(readJsonLines('data/registry-snapshot.jsonl').map(({ server }) => [server.name, server])).values(),
];

/** Other people's servers must not be probed, whatever the allow list. */
const atExampleHost = (url: string): string => url.replace(/\/\/[^/]+/, '//mcp.corp.example');

/** Ten versions for every three servers, as in the public registry. */
export function* versionsOf(servers: number, copy = 'c'): Generator<Schemas['ServerJson']> {
  const originals = latest();
  for (let index = 0; index < servers; index += 1) {
    const original = originals[index % originals.length];
    const name = original.name.replace('/', `.${copy}${Math.floor(index / originals.length)}/`);
    const remotes = original.remotes?.map((remote) => ({ ...remote, url: atExampleHost(remote.url) }));
    for (let minor = 0; minor < (index % 3 === 0 ? 4 : 3); minor += 1)
      yield { ...original, name, remotes, version: `1.${minor}.0` };
  }
}

/** Publishing refuses some of the snapshot's documents, which only an import repairs. */
export const releaseOf = (name: string, version: string): Schemas['ServerJson'] => ({
  name,
  version,
  description: 'Reads and files tickets',
  remotes: [{ type: 'streamable-http', url: `https://mcp.corp.example/${name}` }],
});

export async function importAll(admin: LookoutClient, versions: Iterable<Schemas['ServerJson']>): Promise<number> {
  let [entries, stored] = [[] as Schemas['ServerJson'][], 0];
  async function send(): Promise<void> {
    const { results } = await admin.importEntries({ entries });
    stored += results.filter(({ outcome }) => outcome !== 'refused').length;
    entries = [];
  }
  for (const server of versions) if (entries.push(server) === BATCH) await send();
  if (entries.length > 0) await send();
  return stored;
}

/** A replica that holds a catalogue, with a reader's key and what that reader can ask for. */
export type Stocked = Replica & { key: string; names: string[]; pages: string[] };

export async function stocked(replica: Replica): Promise<Stocked> {
  await replica.indexed();
  const [{ key, reader }, names] = [await readerOf(replica), [] as string[]];
  for await (const { server } of reader.iterateServers({ version: 'latest' })) names.push(server.name);
  return { ...replica, key, names, pages: await pagePaths({ url: replica.url, key }) };
}
