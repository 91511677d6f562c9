import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { describeRevocations } from '../../client/revocations.js';
import { connect } from '../connection.js';
import { keyTable } from '../output/keys.js';
import { count, type Format, fields, section, show, table } from '../output/text.js';
import { collect } from '../paging.js';
import { personIdOf } from '../people.js';

const WHO = ['<who>', 'an email, a name, or an id of the form ISSUER#SUB'] as const;
const LAST_CALLS = 10;

const clientTable = (clients: Schemas['AllowedClient'][]): string[] =>
  clients.length === 0
    ? []
    : table([
        ['ID', 'NAME', 'MAY', 'LAST TOKEN'],
        ...clients.map(({ id, name, permissions, lastUsedAt }) => [id, name, permissions.join(','), lastUsedAt]),
      ]);

const describe = (person: Schemas['PersonDetails'] & { calls: Schemas['Call'][] }): string[] => [
  ...fields({
    Name: person.name,
    'Full name': person.fullName,
    Email: person.email,
    Id: person.id,
    'Last seen': person.lastSeenAt,
    Blocked: person.block && `${person.block.at}, by ${person.block.by.name}: ${person.block.reason}`,
    Roles: person.rights?.roles,
    Groups: person.rights?.groups,
  }),
  ...section('Clients', clientTable(person.clients)),
  ...section('Keys', keyTable(person.keys)),
  ...section(
    'Accounts',
    table(person.connections.map(({ serverId, kind, connectedAt }) => [serverId, kind, connectedAt])),
  ),
  ...section(
    'Last calls',
    table(
      person.calls.map(({ at, serverId, tool, uri, method, outcome }) => [
        at,
        serverId,
        tool ?? uri ?? method,
        outcome,
      ]),
    ),
  ),
];

export function peopleCommand(program: Command): void {
  const people = program.command('people').description('find people, see what they have, and block them');

  people
    .command('list')
    .description('list those who have signed in or sent a token')
    .argument('[search]', 'a part of a name or an email')
    .option('--blocked', 'only those who are blocked')
    .action(async (search: string | undefined, { json, blocked }: Format & { blocked?: boolean }) => {
      const people = await collect(connect().iteratePeople({ search, blocked }));
      const rows = people.map(({ id, name, email, lastSeenAt, block }) => [name, email, lastSeenAt, block?.at, id]);
      show({ json }, { people }, () =>
        rows.length > 0 ? table([['NAME', 'EMAIL', 'LAST SEEN', 'BLOCKED', 'ID'], ...rows]) : ['Nobody.'],
      );
    });

  people
    .command('show')
    .description("show a person's clients, keys, accounts and last calls")
    .argument(...WHO)
    .action(async (who: string, options: Format) => {
      const client = connect();
      const person = await client.getPerson(await personIdOf(client, who));
      const { calls } =
        who === 'me' ? { calls: [] } : await client.listCalls({ callerId: person.id, limit: LAST_CALLS });
      show(options, { ...person, calls }, describe);
    });

  people
    .command('block')
    .description('end all their tokens, clients, keys, accounts and calls, and keep them out')
    .argument(...WHO)
    .requiredOption('--reason <text>', 'for the audit trail')
    .action(async (who: string, { json, reason }: Format & { reason: string }) => {
      const client = connect();
      show(
        { json },
        await client.blockPerson(await personIdOf(client, who), { reason }),
        ({ id, name, ended, connections, lastSeenAt }) => [
          `Blocked ${name} (${id})${lastSeenAt ? '' : ', who has never been seen here'}.`,
          `Ended ${count(ended.clients, 'client')}, ${count(ended.keys, 'key')} and ${count(ended.connections, 'account')}.`,
          ...describeRevocations(connections),
        ],
      );
    });

  people
    .command('unblock')
    .description('let them sign in again; what the block ended stays ended')
    .argument(...WHO)
    .action(async (who: string, options: Format) => {
      const client = connect();
      show(options, await client.unblockPerson(await personIdOf(client, who)), ({ name }) => [
        `${name} can sign in again.`,
      ]);
    });
}

export function clientsCommand(program: Command): void {
  const clients = program.command('clients').description('the editors and agents that you have allowed to act as you');
  const PERSON = ['--person <who>', "for an admin: somebody else's", 'me'] as const;

  clients
    .command('list')
    .description('list them, with when each last got a token')
    .option(...PERSON)
    .action(async ({ json, person }: Format & { person: string }) => {
      const client = connect();
      const { clients } = await client.getPerson(await personIdOf(client, person));
      show({ json }, { clients }, () => (clients.length > 0 ? clientTable(clients) : ['No client is allowed.']));
    });

  clients
    .command('end')
    .description('end its tokens, and the consent to it')
    .argument('<id>', 'from `lookout clients list`')
    .option(...PERSON)
    .action(async (id: string, { json, person }: Format & { person: string }) => {
      const client = connect();
      show({ json }, await client.endClient(await personIdOf(client, person), id), ({ name }) => [`Ended ${name}.`]);
    });
}
