import { type Command, Option } from 'commander';
import type { Schemas } from '../../client/index.js';
import { connect } from '../connection.js';
import { holdsText, sharedRemoteLine } from '../output/entry.js';
import { type Format, show } from '../output/text.js';

interface Options extends Format {
  reason?: string;
  revoke?: boolean;
  lift?: boolean;
  replace?: boolean;
  cause?: Schemas['HoldCause'];
  digest?: string;
}

export function holdCommand(program: Command): void {
  program
    .command('hold')
    .description('suspend a name at once, with all its versions, or put it back')
    .argument('<name>')
    .option('--reason <text>', 'for the owner and the audit trail')
    .option('--revoke', 'mark it as revoked rather than suspended')
    .option('--replace', "in place of a person's present hold, to soften or reword it")
    .addOption(new Option('--lift', 'end one hold; this approves nothing').conflicts(['revoke', 'replace']))
    .addOption(
      new Option('--cause <cause>', 'with --lift: which hold, where there are several').choices([
        'person',
        'advisory',
        'finding',
        'drift',
      ]),
    )
    .option('--digest <digest>', 'fail if a hold has changed since `review show` printed this')
    .action(async (name: string, { json, revoke, lift, ...request }: Options) => {
      const status = lift ? 'none' : revoke ? 'revoked' : 'suspended';
      show({ json }, await connect().setHold(name, { status, ...request }), (hold) => [
        hold.status === 'none'
          ? `${name} has no hold now.`
          : `${name} is ${lift ? 'still ' : ''}${hold.status}: none of its versions is served.`,
        ...(hold.holds && (hold.holds.length > Number(!lift) || (!lift && hold.reason !== (request.reason ?? '')))
          ? [`Holds: ${holdsText(hold.holds)}`]
          : []),
        ...hold.sharedRemotes.map(sharedRemoteLine),
      ]);
    });
}
