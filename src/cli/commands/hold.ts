import { type Command, Option } from 'commander';
import { connect } from '../connection.js';
import { sharedRemoteLine } from '../output/entry.js';
import { type Format, show } from '../output/text.js';

interface Options extends Format {
  reason?: string;
  revoke?: boolean;
  lift?: boolean;
}

export function holdCommand(program: Command): void {
  program
    .command('hold')
    .description('suspend a name at once, with all its versions, or put it back')
    .argument('<name>')
    .option('--reason <text>', 'for the owner and the audit trail')
    .option('--revoke', 'mark it as revoked rather than suspended')
    .addOption(new Option('--lift', 'end the hold; this approves nothing').conflicts('revoke'))
    .action(async (name: string, { json, reason, revoke, lift }: Options) => {
      const status = lift ? 'none' : revoke ? 'revoked' : 'suspended';
      show({ json }, await connect().setHold(name, { status, reason }), (hold) => [
        hold.status === 'none'
          ? `${name} has no hold now.`
          : `${name} is ${hold.status}: none of its versions is served.`,
        ...hold.sharedRemotes.map(sharedRemoteLine),
      ]);
    });
}
