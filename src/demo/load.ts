import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, type Schemas } from '../client/index.js';
import type { DemoEntry } from './demo.js';

const SETTLE_MS = 15_000;
const RULES = new URL('../../seed/rules/', import.meta.url);

/** Named with no pin, so that each remote's first clean observation is approved. */
const unpinnedSources = ({ remotes = [] }: Pick<Schemas['ServerJson'], 'remotes'>): Schemas['ExportedSource'][] =>
  remotes.map(({ type, url }) => ({ type, url }));

/** Imports the catalogue and the recommended rules. It waits for the probes and the index, so that a search finds all. */
export async function loadDemo(url: string, token: string, entries: DemoEntry[]): Promise<void> {
  const client = createClient({ url, token });
  const exported = entries.map(
    ({ server, status, trust = 'approved', access = { visibility: 'organisation' }, productionApproved }) => ({
      server,
      _meta: {
        'io.modelcontextprotocol.registry/official': { status },
        'internal.lookout/export': { trust, access, productionApproved, sources: unpinnedSources(server) },
      },
    }),
  );
  const { results } = await client.importEntries({ entries: exported });
  const refused = results.find(({ outcome }) => outcome === 'refused');
  if (refused) throw new Error(`The demo's ${refused.name} was refused: ${JSON.stringify(refused.issues)}`);
  for (const file of (await readdir(RULES)).filter((name) => name.endsWith('.json'))) {
    const { rule: id, ...rule } = JSON.parse(await readFile(new URL(file, RULES), 'utf8'));
    await client.putRule(id, rule);
  }

  for (const deadline = Date.now() + SETTLE_MS; Date.now() < deadline; await sleep(100)) {
    const { search, validator } = await client.getStatus();
    if (validator.due === 0 && search.pending === 0 && !search.rebuilding) return;
  }
}
