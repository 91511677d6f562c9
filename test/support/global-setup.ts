import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildQuickForms } from './quick-build.js';
import { hasServices, startMeilisearch, startPostgres } from './services.js';
import { hasSharedData } from './shared-data.js';
import { createMigratedTemplate, embeddedTemplates } from './templates.js';

export default async function setup({ provide }) {
  if (!hasServices) console.warn('PostgreSQL or Meilisearch is not installed: the tests on that stack are skipped.');
  if (!hasSharedData)
    console.warn('../shared is absent: the tests on public data and the official schemas are skipped.');
  const scratch = mkdtempSync(join(tmpdir(), 'lookout-quick-'));
  const [templates, quick, postgres, meilisearch] = await Promise.all([
    embeddedTemplates(),
    buildQuickForms(scratch),
    hasServices && startPostgres(),
    hasServices && startMeilisearch(),
  ]);
  if (hasServices) await createMigratedTemplate(postgres.url);
  // vitest.config.js makes the registries in the tests' own process read this.
  process.env.QUICK_PROBE_WORKER = quick.probeWorker;
  provide('quickMain', quick.main);
  provide('services', { templates, postgresUrl: postgres.url, meiliUrl: meilisearch.url, meiliKey: meilisearch.key });
  return async () => {
    rmSync(scratch, { recursive: true });
    if (hasServices) await Promise.all([postgres.close(), meilisearch.close()]);
  };
}
