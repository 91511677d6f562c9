import type { Command } from 'commander';
import { connect } from '../connection.js';
import { type Format, fields, show, yesNo } from '../output/text.js';

export function whoamiCommand(program: Command): void {
  program
    .command('whoami')
    .description('show who the registry takes you for')
    .action(async (options: Format) => {
      const client = connect();
      show(options, await client.whoami(), (identity) =>
        fields({
          Registry: client.url,
          Name: identity.name,
          Email: identity.email,
          Id: identity.id,
          Roles: identity.roles,
          Namespaces: identity.namespaces,
          Groups: identity.groups,
          Servers: identity.servers,
          Tenant: identity.tenant,
          Workload: identity.workload,
          User: identity.user,
          'Auto-approve': yesNo(identity.autoApprove),
          'Read only': yesNo(identity.readOnly),
        }),
      );
    });
}
