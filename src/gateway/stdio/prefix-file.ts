// The server that each prefix has been given to under one profile. An editor's "always allow" outlasts this process, so
// that is kept in a file for each prefix, which only the first of several gateways can create.

import { existsSync, linkSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../domain/digest.js';
import { writePrivateFile } from '../../files/durable.js';
import { stateFolderOf } from '../../files/state.js';
import type { Host } from './way.js';

/** Gives the prefix to the server unless another has had it, and returns whose it is. */
export function claimPrefix(host: Host, prefix: string, serverId: string): string {
  const name = sha256(JSON.stringify([host.profile.file, prefix])).slice(0, 32);
  const file = join(stateFolderOf(host.environment), 'prefixes', name);
  try {
    if (!existsSync(file)) writePrivateFile(file, serverId, linkSync);
  } catch (error) {
    if (!existsSync(file)) {
      host.logger.warn({ serverId, reason: (error as Error).message }, 'prefix not remembered');
      return serverId;
    }
  }
  return readFileSync(file, 'utf8');
}
