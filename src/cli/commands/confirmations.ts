import type { Command } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { type Format, fields, section, show, table } from '../output/text.js';

const lines = (confirmation: Schemas['Confirmation']): string[] => [
  ...fields({
    Status: confirmation.status,
    Caller: confirmation.caller.name,
    Server: confirmation.serverId,
    Uses: confirmation.name || confirmation.method,
    Rules: confirmation.rules.map(({ id, message }) => (message ? `${id} (${message})` : id)),
    'To be decided by': confirmation.by,
    'Decided by': confirmation.decidedBy?.name,
    Expires: confirmation.expiresAt,
    Note: confirmation.whyNot,
  }),
  ...section('Arguments', JSON.stringify(confirmation.arguments, null, 2)?.split('\n') ?? []),
];

export function confirmationsCommand(program: Command): void {
  const confirmations = program.command('confirmations').description('answer for calls that a rule holds');

  confirmations
    .command('list')
    .description('list the calls that wait for you, and your own')
    .action(async (options: Format) =>
      show(options, await connect().listConfirmations(), ({ confirmations }) =>
        confirmations.length > 0
          ? table([
              ['ID', 'STATUS', 'CALLER', 'SERVER', 'USES', 'EXPIRES'],
              ...confirmations.map((one) => [
                one.id,
                one.status,
                one.caller.name,
                one.serverId,
                one.name,
                one.expiresAt,
              ]),
            ])
          : ['No call waits for you.'],
      ),
    );

  confirmations
    .command('show')
    .description('show a call with all of its arguments')
    .argument('<id>')
    .action(async (id: string, options: Format) => show(options, await connect().getConfirmation(id), lines));

  for (const [verb, status, description] of [
    ['confirm', 'confirmed', "let another's call run once; it takes an admin's key in a group that the rule names"],
    ['decline', 'declined', 'keep a call from running'],
  ] as const)
    confirmations
      .command(verb)
      .description(description)
      .argument('<id>')
      .action(async (id: string, options: Format) =>
        show(options, await connect().decideConfirmation(id, { status }), lines),
      );
}
