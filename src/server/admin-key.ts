import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newSecret } from '../registry/identity/keys.js';
import type { Settings } from './settings.js';
import { readText } from './values.js';

export interface AdminKey {
  key: string;
  /** Where a generated key is kept. */
  file?: string;
  isNew: boolean;
}

export function adminKeyFor({ LOOKOUT_ADMIN_KEY, LOOKOUT_DATA_DIR }: Settings): AdminKey {
  if (LOOKOUT_ADMIN_KEY) return { key: LOOKOUT_ADMIN_KEY, isNew: false };
  const file = join(LOOKOUT_DATA_DIR, 'admin-key');
  const isNew = !existsSync(file);
  if (isNew) {
    mkdirSync(LOOKOUT_DATA_DIR, { recursive: true, mode: 0o700 });
    writeFileSync(file, `${newSecret('lk')}\n`, { mode: 0o600, flag: 'wx' });
  }
  const key = readText(file).trim();
  if (key.length < 24) throw new Error(`${file} does not hold a key. Delete it to have a new one made.`);
  return { key, file, isNew };
}
