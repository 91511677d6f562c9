import { type Command, Option } from 'commander';
import type { LookoutClient, Schemas } from '../../client/index.js';
import { futureTime, list, seconds } from '../arguments.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { keyTable, traceLines } from '../output/keys.js';
import { type Format, show, warn } from '../output/text.js';
import { personIdOf } from '../people.js';

type Rights = Partial<Omit<Schemas['KeyRequest'], 'name'> & Pick<Schemas['PersonalKeyRequest'], 'servers'>>;
type CreateOptions = Format & Rights & { expires?: string; personal?: boolean };

async function createForAnyone(
  name: string,
  { roles, person, servers, ...rights }: Rights,
): Promise<Schemas['NewKey']> {
  if (servers) throw new Failure('Only a key made with --personal can be limited to servers');
  if (!roles) throw new Failure('Pass --roles, or --personal for a key that acts as you');
  const client = connect();
  return client.createKey({ name, roles, ...rights, person: person && (await personIdOf(client, person)) });
}

/** Anyone else has only their own keys. */
const isAdmin = async (client: LookoutClient): Promise<boolean> => {
  const { roles, credential } = await client.whoami();
  return roles.includes('admin') || !credential;
};

export function keysCommand(program: Command): void {
  const keys = program.command('keys').description('create, list, rotate and delete keys');

  keys
    .command('create')
    .description('create a key and print it, this once')
    .argument('<name>', 'who or what will use it')
    .addOption(
      new Option('--personal', 'a key that acts as you, for 30 days unless --expires says otherwise').conflicts([
        'namespaces',
        'groups',
        'tenant',
        'autoApprove',
        'person',
      ]),
    )
    .option('--servers <names>', 'with --personal: the only servers that it may call', list)
    .option('--person <who>', 'the email, name or id of whom it is for; blocking them deletes it')
    .option('--roles <roles>', 'of reader, inspector, publisher, reviewer and admin', list)
    .option('--namespaces <namespaces>', 'where it may publish, such as com.example', list)
    .option('--groups <groups>', 'for entries restricted to groups', list)
    .option('--tenant <tenant>', 'for entries restricted to tenants')
    .option('--auto-approve', 'what it publishes needs no review, unless the scan finds something')
    .option('--expires <time>', 'a date, a time, or a span such as 90d', futureTime)
    .action(async (name: string, { json, expires: expiresAt, personal, ...rights }: CreateOptions) => {
      const created = await (personal
        ? connect().createPersonalKey({ name, ...rights, expiresAt })
        : createForAnyone(name, { ...rights, expiresAt }));
      // The key stands alone on standard output, for KEY=$(lookout keys create …).
      if (!json)
        warn([
          `Created key ${created.id} for ${name}${created.expiresAt ? `, until ${created.expiresAt}` : ''}. It is not shown again.`,
        ]);
      if (
        !json &&
        !personal &&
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
    .description('list the keys, without their secrets: all for an admin, or your own')
    .option('--personal', 'only your own')
    .action(async (options: Format & { personal?: boolean }) => {
      const client = connect();
      const { keys } = await (!options.personal && (await isAdmin(client))
        ? client.listKeys()
        : client.getPerson('me'));
      show(options, { keys }, () => (keys.length > 0 ? keyTable(keys) : ['No keys.']));
    });

  keys
    .command('trace')
    .description('after a leak: the keys that a key made or rotated, and what search has learned from it')
    .argument('<id>', 'of a key, also a deleted one')
    .action(async (id: string, options: Format) =>
      show(options, await connect().traceKey(id), (trace) => traceLines(id, trace)),
    );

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
    .description('delete a key, every token exchanged for it, and what search has learned from it')
    .argument('<id>', 'from `lookout keys list`')
    .action(async (id: string, options: Format) => {
      const client = connect();
      const deleted = await ((await isAdmin(client)) ? client.deleteKey(id) : client.deletePersonalKey(id));
      show(options, deleted, (key) => [`Deleted key ${key.id} of ${key.name}.`]);
    });

  keys
    .command('rotate-signing')
    .description("replace the key that signs Lookout's tokens and assertions")
    .option('--revoke', 'after a leak: refuse at once all that the former keys signed')
    .action(async ({ json, revoke }: Format & { revoke?: boolean }) => {
      show({ json }, await connect().rotateSigningKey({ revoke }), ({ id, signsFrom }) => [
        `The key ${id} signs from ${signsFrom}.`,
      ]);
    });
}
