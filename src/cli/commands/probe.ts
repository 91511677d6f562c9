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
      const withStatus = (wanted: string): (typeof remotes)[number] | undefined =>
        remotes.find((remote) => remote.health.status === wanted);
      const answering = withStatus('ok') ?? withStatus('auth_required');
      const found = (answering ?? remotes[0])?.health ?? health;
      // The name's own health turns only at the third failure in a row.
      const differs = found.status !== health.status;
      show(options, report, () => [
        ...fields({
          Name: name,
          Health: healthText(differs ? found : health),
          'Listed as': differs ? healthText(health) : undefined,
          Hold: holdsText(holds),
        }),
        ...remotes.flatMap((remote) => remoteSection(remote)),
      ]);
      if (!answering) throw new Failure(`The health of ${name} is ${healthText(found)}`);
    });
}
