import type { Command } from 'commander';
import { connect } from '../connection.js';
import { Failure } from '../failure.js';
import { remoteSection } from '../output/changes.js';
import { healthText, holdsText } from '../output/entry.js';
import { type Format, fields, show } from '../output/text.js';

export function probeCommand(program: Command): void {
  program
    .command('probe')
    .description("probe a server's remotes now, and compare them with what was approved")
    .argument('<name>')
    .action(async (name: string, options: Format) => {
      const report = await connect().probeServer(name);
      const { health, holds, remotes } = report;
      show(options, report, () => [
        ...fields({ Name: name, Health: healthText(health), Hold: holdsText(holds) }),
        ...remotes.flatMap((remote) => remoteSection(remote)),
      ]);
      if (remotes.some((remote) => ['ok', 'auth_required'].includes(remote.health.status))) return;
      throw new Failure(`The health of ${name} is ${healthText(remotes[0]?.health ?? health)}`);
    });
}
