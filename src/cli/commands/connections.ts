import type { Command } from 'commander';
import { describeRevocations } from '../../client/revocations.js';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { count, type Format, show, table, warn } from '../output/text.js';

type Options = Format & { user?: string; all?: boolean };

const USER = ['--user <id>', "for an admin: another user's, by the id that usage and audit show"] as const;

export function connectionsCommand(program: Command): void {
  const connections = program
    .command('connections')
    .description('your own accounts at servers, for the hosted gateway');

  connections
    .command('list')
    .description('list them; the console connects new ones')
    .option(...USER)
    .action(async (options: Options) => {
      show(options, await connect().listConnections({ user: options.user }), ({ connections }) =>
        connections.length === 0
          ? ['No account is connected.']
          : table(
              connections.map(({ serverId, kind, connectedAt, usable, reason }) => [
                serverId,
                kind,
                connectedAt,
                usable ? '' : ['connect it again', reason].filter(Boolean).join(': '),
              ]),
            ),
      );
    });

  connections
    .command('delete')
    .description('delete one of them, or all')
    .argument('[name]')
    .option('--all')
    .option(...USER)
    .action(async (name: string | undefined, { user, all, json }: Options) => {
      if (!name === !all) throw new Failure('Name a server, or pass --all');
      const deleted = await (name ? connect().deleteConnection(name, { user }) : connect().deleteConnections({ user }));
      show({ json }, deleted, ({ connections }) => [`Deleted ${count(connections.length, 'connection')}.`]);
      if (!json) warn(describeRevocations(deleted.connections));
    });
}
