import { existsSync, linkSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../files/durable.js';
import { newSecret } from '../registry/identity/keys.js';
import type { Settings } from './settings.js';
import { readText } from './values.js';

export interface AdminKey {
  key: string;
  /** Where a generated key is kept. */
  file?: string;
  isNew: boolean;
}

/** A link never replaces the key of a process that started at the same moment. Not every disk has links. */
function putUnlessThere(draft: string, file: string): void {
  try {
    linkSync(draft, file);
  } catch {
    if (!existsSync(file)) renameSync(draft, file);
  }
}

export function adminKeyFor({ LOOKOUT_ADMIN_KEY, LOOKOUT_DATA_DIR }: Settings): AdminKey {
  if (LOOKOUT_ADMIN_KEY) return { key: LOOKOUT_ADMIN_KEY, isNew: false };
  const file = join(LOOKOUT_DATA_DIR, 'admin-key');
  const isNew = !existsSync(file);
  if (isNew) writePrivateFile(file, `${newSecret('lk')}\n`, putUnlessThere);
  const key = readText(file).trim();
  if (key.length < 24) throw new Error(`${file} does not hold a key. Delete it to have a new one made.`);
  return { key, file, isNew };
}
