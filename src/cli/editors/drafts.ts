// Writes an entry for each unknown server, for a person to complete.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOf } from '../../domain/recognise/runners.js';
import { Failure, reasonOf } from '../failure.js';
import { packageDraft, remoteDraft, SCHEMA_URL, slugOf } from '../recognise/draft.js';
import type { ConfiguredServer } from './servers.js';

function sourcesOf({ launch }: ConfiguredServer): { remotes?: object[]; packages?: { version?: string }[] } {
  if (launch && 'url' in launch) return { remotes: [remoteDraft(launch)] };
  const run = launch && runOf(launch);
  return run ? { packages: [packageDraft(run)] } : {};
}

/** Returns each server's file, and whether that was there already. Servers that are configured alike share one. */
export function writeDrafts(
  servers: ConfiguredServer[],
  folder: string,
  namespace: string,
): { file: string; kept: boolean }[] {
  const [written, slugs] = [new Map<string, { file: string; kept: boolean }>(), new Set<string>()];
  return servers.map((server) => {
    const [sources, base] = [sourcesOf(server), slugOf(server.label.replace(/ \(.*\)$/s, ''))];
    const key = JSON.stringify([base, sources]);
    const known = written.get(key);
    if (known) return known;
    let slug = base;
    for (let number = 2; slugs.has(slug); number++) slug = `${base}-${number}`;
    const entry = {
      $schema: SCHEMA_URL,
      name: `${namespace}/${slug}`,
      description: `The ${slug} MCP server`,
      version: sources.packages?.[0]?.version ?? '1.0.0',
      ...sources,
    };
    const draft = { file: join(folder, `${slug}.json`), kept: false };
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(draft.file, `${JSON.stringify(entry, null, 2)}\n`, { flag: 'wx' });
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code !== 'EEXIST' || syscall !== 'open') throw new Failure(`Cannot write ${draft.file}: ${reasonOf(error)}`);
      draft.kept = true;
    }
    slugs.add(slug);
    written.set(key, draft);
    return draft;
  });
}
