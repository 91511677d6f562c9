import { exportEntries, importEntries } from '../../registry/catalogue/transfer.js';
import { requestSync } from '../../registry/federation/progress.js';
import { createKey, deleteKey, listKeys } from '../../registry/identity/keys.js';
import { takeBackup } from '../../registry/operations/backup.js';
import { scrape } from '../../registry/operations/monitoring.js';
import { getStatus, reindex } from '../../registry/operations/status.js';
import { Download, type Handlers, Text } from '../operations.js';

export const administration = {
  whoami: ({ caller }) => caller,
  createKey: ({ registry, caller, body }) => createKey(registry, caller, body),
  listKeys: async ({ registry }) => ({ keys: await listKeys(registry) }),
  deleteKey: ({ registry, caller, path }) => deleteKey(registry, caller, path.id),
  importEntries: async ({ registry, caller, body }) => ({ results: await importEntries(registry, caller, body) }),
  exportEntries: ({ registry, query }) => exportEntries(registry, query),
  getStatus: ({ registry }) => getStatus(registry),
  reindex: ({ registry }) => reindex(registry),
  getMetrics: async ({ registry }) => new Text(await scrape(registry), 'text/plain; version=0.0.4'),
  async getBackup({ registry, caller, signal }) {
    const { content, bytes } = await takeBackup(registry, caller, signal());
    return new Download(content, bytes, 'application/gzip');
  },
  async sync({ registry, query }) {
    await requestSync(registry, query.upstream);
    return getStatus(registry);
  },
} satisfies Partial<Handlers>;
