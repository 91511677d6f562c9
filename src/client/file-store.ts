import { writePrivateFile } from '../files/durable.js';
import type { MemoryRecord, MemoryStore } from './memory-store.js';

const FORMAT = 1;

type Scopes = Record<string, MemoryRecord[]>;

const TIMES = ['rememberedAt', 'lastUsedAt', 'maxAgeSeconds', 'inactivityTimeoutSeconds'] as const;

/** A damaged record could otherwise outlive its age, or skip revalidation. Losing one costs only a search. */
const isSound = (record: MemoryRecord | null): boolean =>
  Boolean(record?.binding) &&
  typeof record?.revalidationRequired === 'boolean' &&
  TIMES.every((field) => typeof record[field] === 'number');

/** Keeps the memory in one JSON file that only its owner can read. It needs Node. */
export function fileStore(path: string): MemoryStore {
  // Not imported, so that a browser's bundler has nothing to resolve.
  const fs = process.getBuiltinModule('node:fs');

  function load(): Scopes {
    if (!fs.existsSync(path)) return {};
    try {
      const text = new TextDecoder().decode(fs.readFileSync(path));
      if (!text.trim()) return {};
      const { format, scopes } = JSON.parse(text);
      if (format === FORMAT && Object.values(scopes).every(Array.isArray)) return scopes;
      throw new Error(`it is not a memory file of format ${FORMAT}`);
    } catch (cause) {
      throw new Error(`Cannot read the capability memory in ${path}: ${(cause as Error).message}`, { cause });
    }
  }

  return {
    read: async (scope) => load()[scope]?.filter(isSound) ?? [],
    // Synchronous, so that two memories in one process cannot lose each other's writes.
    async write(scope, records) {
      const scopes = { ...load(), [scope]: records.length > 0 ? records : undefined };
      writePrivateFile(path, JSON.stringify({ format: FORMAT, scopes }));
    },
    scopes: async () => Object.keys(load()),
  };
}
