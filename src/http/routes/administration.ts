import { exportEntries } from '../../registry/catalogue/export.js';
import { importEntries } from '../../registry/catalogue/import.js';
import { requestSync } from '../../registry/federation/progress.js';
import { deleteKey } from '../../registry/identity/key-deletion.js';
import { traceKey } from '../../registry/identity/key-trace.js';
import { createKey, listKeys, rotateKey } from '../../registry/identity/keys.js';
import { takeBackup } from '../../registry/operations/backup.js';
import { scrape } from '../../registry/operations/monitoring.js';
import { getStatus, reindex } from '../../registry/operations/status.js';
import { Download, type Handlers, Text } from '../operations.js';

export const administration = {
  whoami: ({ registry: { publicUrl, policy }, caller }) => ({ ...caller, publicUrl, gatewayUrl: policy.gatewayUrl }),
  createKey: ({ registry, caller, body }) => createKey(registry, caller, body),
  listKeys: async ({ registry, caller }) => ({ keys: await listKeys(registry, caller) }),
  rotateKey: ({ registry, caller, path, body }) => rotateKey(registry, caller, path.id, body),
  traceKey: ({ registry, caller, path }) => traceKey(registry, caller, path.id),
  deleteKey: ({ registry, caller, path }) => deleteKey(registry, caller, path.id),
  importEntries: async ({ registry, caller, body }) => ({ results: await importEntries(registry, caller, body) }),
  exportEntries: ({ registry, caller, query }) => exportEntries(registry, caller, query),
  getStatus: ({ registry, caller }) => getStatus(registry, caller),
  reindex: ({ registry, caller }) => reindex(registry, caller),
  getMetrics: async ({ registry, caller }) => new Text(await scrape(registry, caller), 'text/plain; version=0.0.4'),
  async getBackup({ registry, caller, signal }) {
    const { content, bytes } = await takeBackup(registry, caller, signal());
    return new Download(content, bytes, 'application/gzip');
  },
  async sync({ registry, caller, query }) {
    await requestSync(registry, caller, query);
    return getStatus(registry, caller);
  },
} satisfies Partial<Handlers>;
