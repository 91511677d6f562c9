import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { futureTime, list, seconds } from '../arguments.js';
import { connect } from '../connection.js';
import { type Format, show, table, warn, yesNo } from '../output/text.js';

type CreateOptions = Format & Omit<Schemas['KeyRequest'], 'name' | 'expiresAt'> & { expires?: string };

export function keysCommand(program: Command): void {
  const keys = program.command('keys').description('create, list, rotate and delete keys');

  keys
    .command('create')
    .description('create a key and print it, this once')
    .argument('<name>', 'who or what will use it')
    .requiredOption('--roles <roles>', 'of reader, inspector, publisher, reviewer and admin', list)
    .option('--namespaces <namespaces>', 'where it may publish, such as com.example', list)
    .option('--groups <groups>', 'for entries restricted to groups', list)
    .option('--tenant <tenant>', 'for entries restricted to tenants')
    .option('--auto-approve', 'what it publishes needs no review, unless the scan finds something')
    .option('--expires <time>', 'a date, a time, or a span such as 90d', futureTime)
    .action(async (name: string, { json, expires, ...rights }: CreateOptions) => {
      const created = await connect().createKey({ name, ...rights, expiresAt: expires });
      // The key stands alone on standard output, for KEY=$(lookout keys create …).
      if (!json) warn([`Created key ${created.id} for ${name}. It is not shown again.`]);
      if (
        !json &&
        created.roles.includes('publisher') &&
        !created.roles.includes('admin') &&
        !rights.namespaces?.length
      ) {
        warn(['warning: without --namespaces, this key can publish nothing']);
      }
      show({ json }, created, ({ key }) => [key]);
    });

  keys
    .command('list')
    .description('list the keys, without their secrets')
    .action(async (options: Format) => {
      const heading = ['ID', 'NAME', 'ROLES', 'NAMESPACES', 'GROUPS', 'TENANT', 'AUTO-APPROVE', 'EXPIRES'];
      show(options, await connect().listKeys(), ({ keys }) =>
        keys.length > 0 ? table([heading, ...keys.map(row)]) : ['No keys.'],
      );
    });

  keys
    .command('rotate')
    .description('give a key a new secret and print it, this once')
    .argument('<id>', 'from `lookout keys list`')
    .option('--overlap <span>', 'how long the former secret works: 1d unless given, or 0', seconds)
    .option('--expires <time>', 'a new expiry', futureTime)
    .action(async (id: string, { json, overlap, expires }: Format & { overlap?: number; expires?: string }) => {
      const rotated = await connect().rotateKey(id, { overlapSeconds: overlap, expiresAt: expires });
      if (!json)
        warn([`Rotated the key of ${rotated.name}. Its former secret ends at ${rotated.formerSecretExpiresAt}.`]);
      show({ json }, rotated, ({ key }) => [key]);
    });

  keys
    .command('delete')
    .description('delete a key, and every token exchanged for it')
    .argument('<id>', 'from `lookout keys list`')
    .action(async (id: string, options: Format) => {
      show(options, await connect().deleteKey(id), (key) => [`Deleted key ${key.id} of ${key.name}.`]);
    });
}

function row(key: Schemas['Key']): (string | undefined)[] {
  const lists = [key.roles, key.namespaces, key.groups].map((items) => items.join(',') || undefined);
  return [key.id, key.name, ...lists, key.tenant, yesNo(key.autoApprove), key.expiresAt];
}
